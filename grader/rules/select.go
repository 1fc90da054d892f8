package rules

import (
	"fmt"
	"slices"
	"strings"
)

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
	all := All()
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
		group.Points += rule.Points
		group.Rules = append(group.Rules, rule)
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
