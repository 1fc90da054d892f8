package rules

import (
	"slices"

	"example.com/retrykata/grader/scenario"
)

// A testCase is some scenes and a pure check of what came of them. A check
// looks only at what its rule is about, so that one mistake costs one rule.
type testCase struct {
	scenes []scene
	check  func([]play) *finding // nil if all is well
	appeal *testCase             // if the check fails, this case decides instead
}

func (c testCase) judge(plays []play) *finding {
	if slices.ContainsFunc(plays, func(p play) bool { return p.Abort == scenario.OutOfTime }) {
		return unmet("other scenarios had used up the time allowed")
	}
	return c.check(plays)
}

// together checks scenes as a whole. A crash or hang in any of them fails it.
func together(scenes []scene, check func([]play) *finding) testCase {
	return testCase{scenes: scenes, check: func(plays []play) *finding {
		if found := first(plays, play.breakdown); found != nil {
			return found
		}
		// What led up to a hang says more than the hang does.
		found := check(plays)
		if hang := first(plays, play.hang); hang != nil && (found == nil || found.unmet) {
			return hang
		}
		return found
	}}
}

func whole(s scene, check func(play) *finding) testCase {
	return together([]scene{s}, func(plays []play) *finding { return check(plays[0]) })
}

// each checks every run of a scene.
func each(s scene, check func(run) *finding) testCase {
	return whole(s, func(p play) (worst *finding) {
		for _, r := range p.runs() {
			if found := check(r); found != nil && !found.unmet {
				return found
			} else if worst == nil {
				worst = found
			}
		}
		return worst
	})
}

// forAll makes a case of each scene. A scene whose situation does not arise is
// passed over, so a rule leads with a case that is required.
func forAll(check func(run) *finding, scenes ...scene) []testCase {
	cases := make([]testCase, len(scenes))
	for i, s := range scenes {
		cases[i] = each(s, check).optional()
	}
	return cases
}

// A control is the submission's own conduct in a scene that leaves out the one
// thing under test. Comparing with it cancels out the mistakes of other rules.
type control struct {
	play
	steady  bool // its pauses are the same each time, so they can be compared
	onModel bool // and in a plain scene they are right
}

// twice is the plain scene that tells those two things.
func twice() scene { return attempts(7).delay(100 * ms).times(2) }

func newControl(plain, twice play) control {
	return control{plain, pauseThatDiffers(twice.run(0), twice.run(1)) == 0, checkBackoff(twice.run(0)) == nil}
}

// against checks a scene beside its control.
func against(plain, s scene, check func(control, play) *finding) testCase {
	return together([]scene{plain, s, twice()}, func(plays []play) *finding {
		return check(newControl(plays[0], plays[2]), plays[1])
	})
}

// optional passes a case whose situation did not arise.
func (c testCase) optional() testCase {
	check := c.check
	c.check = func(plays []play) *finding {
		if found := check(plays); found != nil && !found.unmet {
			return found
		}
		return nil
	}
	return c
}

// given makes a case unmet, for the stated reason, unless a premise holds.
func (c testCase) given(premise scene, reason string, holds func(run) bool) testCase {
	check := c.check
	c.scenes = append([]scene{premise}, c.scenes...)
	c.check = func(plays []play) *finding {
		if plays[0].breakdown() == nil && holds(plays[0].run(0)) {
			return check(plays[1:])
		}
		if found := plays[0].breakdown(); found != nil && reason != "" {
			return found
		}
		return unmet(reason)
	}
	return c
}

func first[T any](items []T, check func(T) *finding) *finding {
	for _, item := range items {
		if found := check(item); found != nil {
			return found
		}
	}
	return nil
}
