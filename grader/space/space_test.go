package space

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/scenario"
)

func named(dimension Dimension, name string) *Value {
	return &Value{Dimension: dimension, Name: name, Set: func(*scenario.Scenario) {}}
}

func TestWithoutLeavesThePlainerValue(t *testing.T) {
	written := named(Attempts, "3")
	leftOut := named(Attempts, "0")
	leftOut.Plainer = written
	point := At(leftOut, named(Via, "wrapped"))

	assert.Equal(t, "{3; wrapped}", point.Without(leftOut).String())
	assert.True(t, point.Includes(At(written)))
	assert.True(t, point.Includes(Point{}))
	assert.False(t, At(written).Includes(At(leftOut)))
}

func TestOnlyALongValueMayReachTheCap(t *testing.T) {
	slow := &Value{Dimension: Delay, Set: func(s *scenario.Scenario) { s.Policy.Delay = 10 * time.Second }}
	assert.False(t, At(slow).Sound())
	slow.Long = true
	assert.True(t, At(slow).Sound())
}

func TestCoverHoldsEveryPairInFewPoints(t *testing.T) {
	var values []*Value
	for _, dimension := range []Dimension{Filter, Shape, Types, Context, Via} {
		for i := range 4 {
			values = append(values, named(dimension, fmt.Sprint(i)))
		}
	}
	cover := NewCover()
	early := cover.Add(values[:12]...)
	points := slices.Concat(early, cover.Add(values[12:]...))

	for _, a := range values {
		for _, b := range values {
			holds := func(p Point) bool { return p.Includes(At(a, b)) }
			assert.True(t, slices.ContainsFunc(points, holds), "%s", At(a, b))
		}
	}
	assert.Less(t, len(points), 50, "there are 160 pairs")
	assert.False(t, slices.ContainsFunc(early, func(p Point) bool { return p[Context] != nil }))
}

func TestCoverAddsWhatAValueNeeds(t *testing.T) {
	wrapped := &Value{Dimension: Via, Enables: true, Set: func(s *scenario.Scenario) { s.Wrapped = true }}
	argument := named(Argument, "nil")
	argument.Matters = func(s scenario.Scenario) bool { return s.Wrapped }
	types := named(Types, "any")
	assert.Equal(t, []Point{At(wrapped, argument, types)}, NewCover().Add(wrapped, argument, types))
}
