package plant

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// Handout plants bugs in the rules of a grader of the write round. It also returns the first ticket's test.
func Handout(ctx context.Context, grader *grading.Grader, seed uint64, count int) (*assignment.Handout, string, error) {
	graded := rules.IDs(grader.Rules())
	uncheckable := rules.IDs(grader.Uncheckable())
	if len(uncheckable) > 0 && len(graded)-len(uncheckable) < count {
		return nil, "", fmt.Errorf("too few of these rules can be checked here for --bugs %d: %s",
			count, grader.WhyUnchecked())
	}
	order := Order{Seed: seed, Count: count, Rules: graded}

	// A draw that this machine cannot vouch for is passed over, so that all other seeds mean the same everywhere.
	planting, err := Choose(order, func(source string) ([]string, error) {
		r, err := grader.Grade(ctx, "retry.go", func() (*submission.Submission, error) {
			return submission.Read("retry.go", strings.NewReader(source))
		})
		if err != nil {
			return nil, err
		}
		unsure := slices.ContainsFunc(r.FixOrder, func(id string) bool { return slices.Contains(uncheckable, id) })
		if r.Status != result.Failed || unsure {
			return nil, nil
		}
		return r.FixOrder, nil
	})
	if err != nil {
		return nil, "", err
	}

	handout := &assignment.Handout{Seed: seed, Source: planting.Source, Rules: graded}
	for _, bug := range planting.Bugs {
		handout.Tickets = append(handout.Tickets, assignment.Ticket{Rule: bug.Rule, Text: bug.Ticket})
	}
	return handout, planting.Bugs[0].Test, nil
}
