// Package rules holds the kata's rules and judges traces by them. The command,
// go test, the statement and the docs all read this one list. It is not public API.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/grader/scenario"
)

// A Rule is one thing that a submission is marked on, all or nothing.
type Rule struct {
	Number    int // its place in the statement
	ID        string
	Stage     Stage
	Points    int
	Statement string   // Markdown
	Why       string   // what goes wrong in production without it
	Hints     []string // from a nudge to nearly the answer
	FollowUp  Question // to ask a candidate who missed it

	needs    scenario.Feature // without these it is blocked
	buildsOn []string         // rules whose failure can explain its own
	cases    func() []testCase
}

// A Question is something for an interviewer to ask.
type Question struct{ Ask, GoodReply string }

// Stage is a part of the kata. Each builds on those before it.
type Stage string

const (
	Core       Stage = "core"
	Production Stage = "production"
	Polish     Stage = "polish"
)

// Stages lists the stages in order.
func Stages() []Stage { return []Stage{Core, Production, Polish} }

// Includes reports whether other is s or a stage before it.
func (s Stage) Includes(other Stage) bool {
	return slices.Index(Stages(), other) <= slices.Index(Stages(), s)
}

var all []Rule

// define adds a rule to the list. Each rule's file calls it once.
func define(rule Rule) {
	all = append(all, rule)
	slices.SortFunc(all, func(a, b Rule) int { return a.Number - b.Number })
}

// All returns every rule, in the order of the statement.
func All() []Rule { return slices.Clone(all) }

// IDs returns the ids of the given rules.
func IDs(rules []Rule) []string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.ID
	}
	return ids
}

// Find returns the rule with the given id.
func Find(id string) (Rule, error) {
	i := slices.Index(IDs(all), id)
	if i < 0 {
		return Rule{}, fmt.Errorf("unknown rule %q; the rules are %s", id, strings.Join(IDs(all), ", "))
	}
	return all[i], nil
}

// Select returns the rules up to a stage, and the named ones. With neither it returns all.
func Select(stage Stage, ids []string) ([]Rule, error) {
	if stage != "" && !slices.Contains(Stages(), stage) {
		return nil, fmt.Errorf("unknown stage %q; the stages are core, production, polish", stage)
	}
	for _, id := range ids {
		if _, err := Find(id); err != nil {
			return nil, err
		}
	}
	if stage == "" && len(ids) == 0 {
		return All(), nil
	}
	return slices.DeleteFunc(All(), func(rule Rule) bool {
		return !stage.Includes(rule.Stage) && !slices.Contains(ids, rule.ID)
	}), nil
}

// A Group is the rules of one stage.
type Group struct {
	Stage  Stage
	Points int
	Rules  []Rule
}

// ByStage groups rules that are in the order of the statement.
func ByStage(rules []Rule) (groups []Group) {
	for _, rule := range rules {
		if len(groups) == 0 || groups[len(groups)-1].Stage != rule.Stage {
			groups = append(groups, Group{Stage: rule.Stage})
		}
		group := &groups[len(groups)-1]
		group.Points, group.Rules = group.Points+rule.Points, append(group.Rules, rule)
	}
	return groups
}

// Points returns the most that the rules give together.
func Points(rules []Rule) (sum int) {
	for _, rule := range rules {
		sum += rule.Points
	}
	return sum
}
