package overview

import (
	"cmp"
	"slices"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// A miss is how a class did on a rule that some lost with code that ran.
type miss struct {
	rules.Rule
	Passed, Failed, Blocked, NotRun int

	// Examples lost it, the best to learn from first: in the commonest way, with the least else wrong.
	Examples []*Student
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
		m := c.missOf(rule)
		if len(m.Examples) > 0 {
			misses = append(misses, m)
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Or(b.Lost()-a.Lost(), b.Failed-a.Failed) })
	return misses
}

// A loss is how one student lost a rule.
type loss struct {
	student *Student
	blocked bool
	way     string
}

func (c *Class) missOf(rule rules.Rule) miss {
	counts := map[outcome]int{}
	ways := map[string]int{}
	var losses []loss
	for i, s := range c.Students {
		did := s.outcome(rule.ID)
		counts[did]++
		if did == failed || did == blocked {
			way := s.Result.Rule(rule.ID).Message
			ways[way]++
			losses = append(losses, loss{student: &c.Students[i], blocked: did == blocked, way: way})
		}
	}
	slices.SortStableFunc(losses, func(a, b loss) int {
		return cmp.Or(
			a.rank()-b.rank(),
			ways[b.way]-ways[a.way],
			b.student.Result.Score-a.student.Result.Score,
			// A name would hint at the author.
			cmp.Compare(a.student.Result.Submission.Hash, b.student.Result.Submission.Hash),
		)
	})

	m := miss{
		Rule:    rule,
		Passed:  counts[passed],
		Failed:  counts[failed],
		Blocked: counts[blocked],
		NotRun:  counts[notRun],
	}
	for _, each := range losses {
		m.Examples = append(m.Examples, each.student)
	}
	if len(losses) > 0 {
		m.Alike = ways[losses[0].way]
	}
	return m
}

// rank puts a failure, which has a scenario to show, before a blocked rule, which has none.
func (l loss) rank() int {
	if l.blocked {
		return 1
	}
	return 0
}
