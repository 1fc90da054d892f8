package overview

import (
	"cmp"
	"slices"

	"example.com/retrykata/internal/grading/result"
)

// A miss is how a class did on a rule that some lost with code that ran.
type miss struct {
	ID                              string
	Passed, Failed, Blocked, NotRun int

	// Examples lost it, the best to learn from first: in the commonest way, with the least else wrong.
	Examples []Student
	Alike    int // how many lost it just as the first did
}

// Lost is the number of zeros in the rule's column of the CSV.
func (m miss) Lost() int { return m.Failed + m.Blocked + m.NotRun }

// Marked is the number of marks in that column.
func (m miss) Marked() int { return m.Passed + m.Lost() }

// Typical is the commonest way to lose the rule.
func (m miss) Typical() result.Rule { return m.Examples[0].Result.Rule(m.ID) }

// misses returns the rules to reteach, the most often lost first.
func (c *Class) misses() []miss {
	var misses []miss
	for _, rule := range c.Rules {
		if m := c.missOf(rule.ID); len(m.Examples) > 0 {
			misses = append(misses, m)
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Or(b.Lost()-a.Lost(), b.Failed-a.Failed) })
	return misses
}

func (c *Class) missOf(id string) miss {
	counts := map[outcome]int{}
	ways := map[string]int{}
	way := func(s Student) string { return s.Result.Rule(id).Message }
	var examples []Student
	for _, s := range c.Students {
		did := s.outcome(id)
		counts[did]++
		if did == failed || did == blocked {
			examples = append(examples, s)
			ways[way(s)]++
		}
	}
	m := miss{ID: id, Passed: counts[passed], Failed: counts[failed], Blocked: counts[blocked], NotRun: counts[notRun]}
	if len(examples) == 0 {
		return m
	}
	// A failure has a scenario to show, and a blocked rule has none.
	order := []outcome{failed, blocked}
	slices.SortStableFunc(examples, func(a, b Student) int {
		return cmp.Or(
			slices.Index(order, a.outcome(id))-slices.Index(order, b.outcome(id)),
			ways[way(b)]-ways[way(a)],
			b.Result.Score-a.Result.Score,
			cmp.Compare(a.Result.Submission.Hash, b.Result.Submission.Hash), // a name would hint at the author
		)
	})
	m.Examples = examples
	m.Alike = ways[way(examples[0])]
	return m
}
