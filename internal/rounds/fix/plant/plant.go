// Package plant chooses the bugs of a fix pack.
//
// A seed starts a series of draws: a base, and bugs of different rules. Bugs
// that are each fair alone may still hide or block one another, so every draw
// is graded, and the first that is fair as a whole is taken.
package plant

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"example.com/retrykata/internal/corpus"
)

const (
	// MostBugs is as many as still leave code that looks as if it works.
	MostBugs = 6

	mostDraws = 100
)

// An Order says what to plant.
type Order struct {
	Seed  uint64
	Count int
	Rules []string // that may have a bug
}

// A Planting is a base with bugs in it.
type Planting struct {
	Bugs   []corpus.Bug // the first has a test
	Source string
}

// A Judge returns the rules that a source does not pass.
type Judge func(source string) (lost []string, err error)

// Choose returns the first fair planting that the seed leads to.
func Choose(order Order, judge Judge) (*Planting, error) {
	if order.Count < 1 || order.Count > MostBugs {
		return nil, fmt.Errorf("--bugs must be from 1 to %d", MostBugs)
	}
	unwanted := func(bug corpus.Bug) bool { return !slices.Contains(order.Rules, bug.Rule) }
	wanted := slices.DeleteFunc(corpus.Bugs(), unwanted)
	bases := groups(wanted, func(bug corpus.Bug) string { return bug.Base })
	bases = slices.DeleteFunc(bases, func(bugs []corpus.Bug) bool { return len(byRule(bugs)) < order.Count })

	random := rand.New(rand.NewPCG(order.Seed, 0))
	for i := 0; i < mostDraws && len(bases) > 0; i++ {
		planting := draw(random, pick(random, bases), order.Count)
		if planting == nil {
			continue
		}
		fair, err := planting.isFair(judge)
		if err != nil {
			return nil, err
		}
		if fair {
			return planting, nil
		}
	}
	return nil, fmt.Errorf("each bug needs a rule of its own, and these rules have no room for %d; "+
		"ask for more rules, or for fewer with --bugs", order.Count)
}

// draw returns nil if the bugs that it drew do not go together.
func draw(random *rand.Rand, ofBase []corpus.Bug, count int) *Planting {
	choices := byRule(ofBase)
	var bugs []corpus.Bug
	for _, i := range random.Perm(len(choices))[:count] {
		bugs = append(bugs, pick(random, choices[i]))
	}
	source, fits := sourceWith(bugs)
	if !fits || bugs[0].Test == "" {
		return nil
	}
	return &Planting{Bugs: bugs, Source: source}
}

// isFair reports whether just the planted rules are lost, and whether mending any one bug wins back just its rule.
func (p *Planting) isFair(judge Judge) (bool, error) {
	trials := [][]corpus.Bug{p.Bugs}
	if len(p.Bugs) > 1 {
		for i := range p.Bugs {
			trials = append(trials, slices.Concat(p.Bugs[:i], p.Bugs[i+1:]))
		}
	}
	for _, bugs := range trials {
		source, fits := sourceWith(bugs)
		if !fits {
			return false, nil
		}
		lost, err := judge(source)
		if err != nil {
			return false, err
		}
		missed := slices.ContainsFunc(bugs, func(bug corpus.Bug) bool { return !slices.Contains(lost, bug.Rule) })
		if missed || len(lost) != len(bugs) {
			return false, nil
		}
	}
	return true, nil
}

func sourceWith(bugs []corpus.Bug) (source string, fits bool) {
	source, err := corpus.Plant(bugs[0].Base, bugs...)
	return source, err == nil
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func byRule(bugs []corpus.Bug) [][]corpus.Bug {
	return groups(bugs, func(bug corpus.Bug) string { return bug.Rule })
}

// groups sorts bugs into groups, in the order of their keys.
func groups(bugs []corpus.Bug, key func(corpus.Bug) string) [][]corpus.Bug {
	byKey := map[string][]corpus.Bug{}
	for _, bug := range bugs {
		byKey[key(bug)] = append(byKey[key(bug)], bug)
	}
	var sorted [][]corpus.Bug
	for _, name := range slices.Sorted(maps.Keys(byKey)) {
		sorted = append(sorted, byKey[name])
	}
	return sorted
}
