package rules

import (
	"slices"

	"example.com/retrykata/grader/scenario"
)

// foundations are the rules that all others take for granted: that fn is called, and called again.
var foundations = []string{"success", "retry-filter", "attempts"}

// causes returns the rules whose failure can explain that of r, likeliest first.
func (r Rule) causes() []string {
	if i := slices.Index(foundations, r.ID); i >= 0 {
		return foundations[:i]
	}
	return slices.Concat(r.buildsOn, foundations)
}

func nameBlockers(verdicts []Verdict, lacks scenario.Feature) {
	for i, v := range verdicts {
		if v.Status != Blocked || v.Rule.needs&lacks != 0 {
			continue
		}
		for _, id := range v.Rule.causes() {
			if slices.ContainsFunc(verdicts, func(c Verdict) bool { return c.Rule.ID == id && c.Status == Fail }) {
				verdicts[i].BlockedBy = id
				break
			}
		}
	}
}

// ToFix returns the ids of the rules not passed: stage by stage, failed before
// blocked, and each after the rules that can explain it.
func (o Outcome) ToFix() []string {
	open := slices.DeleteFunc(slices.Clone(o.Verdicts), func(v Verdict) bool { return v.Status == Pass })
	rank := func(v Verdict) int {
		rank := 2 * slices.Index(Stages(), v.Rule.Stage)
		if v.Status == Blocked {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(open, func(a, b Verdict) int { return rank(a) - rank(b) })

	ordered := []string{}
	var place func(Verdict)
	place = func(v Verdict) {
		if slices.Contains(ordered, v.Rule.ID) {
			return
		}
		for _, cause := range open {
			if cause.Status == Fail && slices.Contains(v.Rule.causes(), cause.Rule.ID) {
				place(cause)
			}
		}
		ordered = append(ordered, v.Rule.ID)
	}
	for _, v := range open {
		place(v)
	}
	return ordered
}
