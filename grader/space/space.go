// Package space is the space that scenarios are taken from. It is not public API.
//
// A scenario differs from the plain one along named dimensions. A [Point] holds
// a [Value] for each dimension that is not plain. The point
//
//	space.At(attemptsLeftOut, throughWrap)
//
// is the plain scenario with Attempts: 0, played through Wrap. Taking a value
// away gives a plainer point, which is how the judge finds out what a failure
// depends on. The values themselves are declared by the rules that own them.
package space

import (
	"slices"
	"strings"
	"time"

	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// A Dimension is one way in which scenarios differ. Values are set in this
// order, so a later one can go by what the earlier ones made.
type Dimension int

const (
	Attempts Dimension = iota
	Delay
	Multiplier
	MaxDelay
	Jitter
	Hook
	Filter   // RetryOn and RetryIf
	Outcome  // which calls fail, succeed or panic
	Sentinel // which error they fail with
	Shape    // what has been done to that error
	Result   // the value of a success
	Duration // how long calls take
	Types
	Clock
	Context // the kind of context
	Ending  // when the context ends
	Cause
	Via // directly or through Wrap
	Nesting
	Argument
	Company // other calls of Do, before or beside it
	Process

	dimensions
)

// A Value is something unusual about a scenario.
type Value struct {
	Dimension Dimension
	Rule      string // the id of the rule that owns it
	Name      string // to open a sentence with: "with Attempts left out"
	Set       func(*scenario.Scenario)

	// Plainer is what is left when the value is taken away, if not the plain value.
	// The statement asks for the same calls and pauses with either.
	Plainer *Value
	// Matters reports whether the value comes into play. Nil means always.
	Matters func(scenario.Scenario) bool
	// Enables marks a value that others need, in order to matter or to be legal.
	Enables bool
	// Long allows pauses to reach the cap or 30s, which no other value may make them do.
	Long bool
}

// A Point names a scenario. The zero Point is the plain one.
type Point [dimensions]*Value

// At returns the point that has just these values.
func At(values ...*Value) Point { return Point{}.With(values...) }

// With puts each value in its dimension.
func (p Point) With(values ...*Value) Point {
	for _, value := range values {
		p[value.Dimension] = value
	}
	return p
}

// Without takes a value away.
func (p Point) Without(value *Value) Point {
	p[value.Dimension] = value.Plainer
	return p
}

// Over fills the plain dimensions of p from another point.
func (p Point) Over(under Point) Point {
	for dimension, value := range p {
		if value == nil {
			p[dimension] = under[dimension]
		}
	}
	return p
}

// Values lists what is unusual about p.
func (p Point) Values() []*Value {
	return slices.DeleteFunc(p[:], func(value *Value) bool { return value == nil })
}

// Includes reports whether taking values away from p can lead to other.
func (p Point) Includes(other Point) bool {
	for dimension, want := range other {
		have := p[dimension]
		for want != nil && have != nil && have.Name != want.Name {
			have = have.Plainer
		}
		if want != nil && have == nil {
			return false
		}
	}
	return true
}

// String names the values.
func (p Point) String() string {
	names := []string{}
	for _, value := range p.Values() {
		names = append(names, value.Name)
	}
	return "{" + strings.Join(names, "; ") + "}"
}

// Scenario builds what the point names.
func (p Point) Scenario() scenario.Scenario { return *new(draft).build(p) }

// A draft is room to build a scenario in. A cover tries many thousands, one after another in the same room.
type draft struct {
	scenario scenario.Scenario
	retryOn  [1]scenario.Err
	runs     [1]scenario.Run
	script   [1]scenario.Step
}

// build starts from the plain scenario, in which four calls fail with a retryable error.
func (d *draft) build(p Point) *scenario.Scenario {
	conn := scenario.Err{Sentinel: scenario.ErrConn}
	d.retryOn[0] = conn
	d.script[0] = scenario.Step{Err: conn}
	d.runs[0] = scenario.Run{Script: d.script[:]}
	d.scenario = scenario.Scenario{
		Policy: scenario.Policy{
			Attempts:   4,
			Delay:      time.Second,
			Multiplier: 2,
			MaxDelay:   time.Hour,
			RetryOn:    d.retryOn[:],
			Clock:      scenario.OrdinaryClock,
		},
		Runs: d.runs[:],
	}
	for _, value := range p {
		if value != nil {
			value.Set(&d.scenario)
		}
	}
	return &d.scenario
}

// Main is the run that the values shape. Company puts its own runs before it.
func Main(s scenario.Scenario) *scenario.Run { return &s.Runs[len(s.Runs)-1] }

// Calls is how many calls the main run makes if its context stays live.
func Calls(s scenario.Scenario) int { return model.WantCalls(s.Policy, Main(s)) }
