package report

import (
	"fmt"
	"slices"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// A check is what JUnit and Gradescope show as one test: a rule or, in the fix round, a ticket.
type check struct {
	group     string
	name      string
	status    judge.Status // or unchecked
	points    int
	maxPoints int
	message   string
	detail    string // its part of the text report
}

const unchecked judge.Status = "unchecked"

func checks(r *result.Result) (all []check) {
	if r.Fix != nil {
		return fixChecks(r)
	}
	for _, rule := range r.Rules {
		all = append(all, ruleCheck(r, rule))
	}
	for _, rule := range rules.All() {
		if slices.Contains(r.Unchecked, rule.ID) {
			all = append(all, check{group: string(rule.Stage), name: rule.ID, status: unchecked})
		}
	}
	return all
}

func ruleCheck(r *result.Result, rule result.Rule) check {
	c := check{
		group:     string(rule.Stage),
		name:      rule.ID,
		status:    rule.Status,
		points:    rule.Points,
		maxPoints: rule.MaxPoints,
		message:   rule.Message,
	}
	if rule.Status != judge.Pass || rule.Faults != nil {
		c.detail = plain(func(s *sheet) { s.rule(rule) }) + whyNotRun(r)
	}
	return c
}

// fixChecks leaves out the rules that still pass, as the gaps among them would name each ticket's.
func fixChecks(r *result.Result) (all []check) {
	for _, ticket := range r.Fix.Tickets {
		all = append(all, ticketCheck(r, ticket))
	}
	for _, rule := range disclosed(r) {
		if slices.Contains(r.Fix.Broken, rule.ID) {
			all = append(all, ruleCheck(r, rule))
		}
	}
	return all
}

func ticketCheck(r *result.Result, ticket result.Ticket) check {
	rule := r.Rule(ticket.Rule)
	c := check{
		group:     "tickets",
		name:      fmt.Sprint("Ticket ", ticket.Number),
		status:    statusOf(ticket),
		points:    rule.Points,
		maxPoints: rule.MaxPoints,
		message:   ticket.Text,
		detail:    plain(func(s *sheet) { s.ticket(ticket) }),
	}
	switch {
	case ticket.State == result.Unchecked:
		c.status = unchecked
	case ticket.State == result.Open && r.Fix.Hints:
		c.detail += ruleCheck(r, rule).detail
	default:
		c.detail += whyNotRun(r)
	}
	return c
}

// whyNotRun is empty for an answer that was run.
func whyNotRun(r *result.Result) string {
	if len(r.Problems) == 0 {
		return ""
	}
	return plain(func(s *sheet) { s.problem(r.Problems[0], len(margin)) })
}

func plainSummary(r *result.Result) string { return plain(func(s *sheet) { s.summary(r) }) }
