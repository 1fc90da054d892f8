package libraries

import (
	"testing"

	"example.com/retrykata/grader/inprocess"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	retry "example.com/retrykata/solution"
)

var libraries = []struct {
	name   string
	do     Do[int]
	misses map[string]string // why it does not pass, by rule
}{
	{"reference", retry.Do[int], nil}, // shows that the harness costs no rule
	{"cenkalti", Cenkalti[int], map[string]string{
		"clock":              "its option for a timer is not exported",
		"cap":                "MaxInterval caps the base, and jitter comes after",
		"cancel-before-call": "it always makes the first call",
		"cancel-error":       "it reports context.Cause, which hides ctx.Err() if there is a custom cause",
		"invalid-policy":     "it repairs or accepts bad settings",
	}},
	{"avast", Avast[int], map[string]string{
		"backoff":            "BackOffDelay always doubles",
		"jitter":             "it adds from 0 to a fixed MaxJitter, so a pause is never below its base",
		"cancel-before-call": "it does not look at the context again when the timer wins the select",
		"cancel-error":       "it reports context.Cause, and with LastErrorOnly nothing else",
		"on-retry":           "its hook is not told the pause, and runs after the last attempt too",
		"invalid-policy":     "it repairs or accepts bad settings",
	}},
	{"sethvargo", Sethvargo[int], map[string]string{
		"backoff":        "NewExponential always doubles",
		"clock":          "it always waits on time.NewTimer",
		"cancel-error":   "it reports context.Cause, which hides ctx.Err() if there is a custom cause",
		"on-retry":       "it has no hook",
		"invalid-policy": "it panics on a negative Delay, and repairs or accepts other bad settings",
	}},
	{"failsafe", Failsafe[int], map[string]string{
		"clock":              "it always waits on time.NewTimer",
		"cap":                "the first pause is not capped, and jitter comes after the cap",
		"cancel-before-call": "it always makes the first call",
		"cancel-error":       "it returns ctx.Err() without the last error",
		"context-flow":       "it drops a success if the context ended during the call",
		"invalid-policy":     "it accepts bad settings, and -1 attempts means no limit",
	}},
}

// Not parallel, because the probe looks for leaks in the whole process.
func TestRules(t *testing.T) {
	plan := judge.NewPlan(rules.All())
	for _, library := range libraries {
		t.Run(library.name, func(t *testing.T) {
			for id := range library.misses {
				if _, err := rules.Find(id); err != nil {
					t.Error(err)
				}
			}
			subject := inprocess.Subject(library.do, Wrap[string](library.do))
			outcome, err := plan.Grade(inprocess.NewPlayer(t, subject).Play)
			if err != nil {
				t.Fatal(err)
			}
			score := 0
			for _, v := range outcome.Verdicts {
				reason, listed := library.misses[v.Rule.ID]
				passed := v.Status == judge.Pass
				switch {
				case passed && listed:
					t.Errorf("%s: passed, but is listed as missed: %s", v.Rule.ID, reason)
				case passed:
					score += v.Rule.Points
				case listed:
					t.Logf("%s: %s: %s", v.Rule.ID, v.Status, v.Message)
				default:
					t.Errorf("%s: %s, but is not listed: %s", v.Rule.ID, v.Status, v.Message)
				}
			}
			t.Logf("score %d/%d", score, rules.Points(rules.All()))
		})
	}
}
