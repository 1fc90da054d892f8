// Package assignment says what is asked of a candidate: a round, and its rules.
// A pack records that in one small file.
package assignment

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
)

// A Round is a way to work on the contract.
type Round string

const (
	Write Round = "write" // write Do and Wrap
	Test  Round = "test"  // write tests that tell right implementations from faulty ones
	Fix   Round = "fix"   // mend the bugs in a Do and Wrap that are handed out
)

// Rounds lists the rounds, the default first.
func Rounds() []Round { return []Round{Write, Test, Fix} }

// version is that of the pack's file.
const version = 1

// An Assignment is what is asked. With no stage and no rules, it is every rule.
type Assignment struct {
	Round     Round       `json:"round"`
	Stage     rules.Stage `json:"stage,omitempty"`     // this one and those before it
	Rules     []string    `json:"rules,omitempty"`     // and these as well
	Interview bool        `json:"interview,omitempty"` // the brief leaves things to be asked
	Handout   *Handout    `json:"handout,omitempty"`   // in the fix round
}

// Select returns the rules to grade on, or says what is wrong with the assignment.
func (a Assignment) Select() ([]rules.Rule, error) {
	if !slices.Contains(Rounds(), a.Round) {
		return nil, fmt.Errorf("unknown round %q; the rounds are %s, %s, %s", a.Round, Write, Test, Fix)
	}
	selected, err := rules.Select(a.Stage, a.Rules)
	if err != nil || a.Round != Fix {
		return selected, err
	}
	return a.Handout.narrow(selected)
}

// AsWritten returns the write round on the same rules.
func (a Assignment) AsWritten() Assignment {
	return Assignment{Round: Write, Stage: a.Stage, Rules: a.Rules}
}

// String describes the assignment to a reader: "the core stage and cap".
func (a Assignment) String() string {
	var parts []string
	switch {
	case a.Stage == rules.Core:
		parts = append(parts, "the core stage")
	case a.Stage == rules.Polish || a.Stage == "" && len(a.Rules) == 0:
		parts = append(parts, "every rule")
	case a.Stage != "":
		parts = append(parts, "the stages up to "+string(a.Stage))
	}
	if len(a.Rules) > 0 {
		parts = append(parts, strings.Join(a.Rules, ", "))
	}
	text := strings.Join(parts, " and ")
	if a.Round != Write {
		return fmt.Sprintf("the %s round, on %s", a.Round, text)
	}
	return text
}

type record struct {
	Version int `json:"version"`
	Assignment
}

// Marshal returns the content of the pack's file.
func (a Assignment) Marshal() ([]byte, error) {
	data, err := json.MarshalIndent(record{version, a}, "", "  ")
	return append(data, '\n'), err
}

func unmarshal(data []byte) (Assignment, error) {
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		return Assignment{}, err
	}
	if r.Version != version {
		return Assignment{}, fmt.Errorf("it has version %d, and this grade reads version %d", r.Version, version)
	}
	_, err := r.Select()
	return r.Assignment, err
}
