// Package lineup is the implementations that the test round runs a suite against.
// SPOILER: faults.go lists what a suite has to catch.
//
// Each is an answer of the corpus, so the grader's own tests hold a right one
// to full marks, and a faulty one to losing its rule alone.
package lineup

import (
	"strings"

	"example.com/retrykata/internal/corpus"
)

// A Member is an implementation's place in Sources.
type Member int

// A Right implementation is the reference, or differs from it in one freedom of the statement's.
type Right struct {
	Member  Member
	Name    string // in the corpus
	Freedom string // what it does, and the reference does not
	Instead string // what the reference does, where a test might forbid that
}

// A Fault is an implementation that breaks one rule.
type Fault struct {
	Member  Member
	Name    string // in the corpus, which is its rule and then its own
	Symptom string // what a caller sees
	Hint    string // how a test can see it
	IsRace  bool   // only the race detector can
}

// Rule returns the id of the rule that the fault breaks.
func (f Fault) Rule() string {
	rule, _, _ := strings.Cut(f.Name, "/")
	return rule
}

// Rights returns the right implementations, the reference first.
func Rights() []Right {
	numbered := make([]Right, len(rights))
	for i, right := range rights {
		right.Member = Member(i)
		numbered[i] = right
	}
	return numbered
}

// Faults returns the faulty implementations, in the order of their rules.
func Faults() []Fault {
	numbered := make([]Fault, len(faults))
	for i, fault := range faults {
		fault.Member = Member(len(rights) + i)
		numbered[i] = fault
	}
	return numbered
}

// Sources returns the source of every member.
func Sources() []string {
	var sources []string
	for _, right := range rights {
		sources = append(sources, corpus.SourceOf(right.Name))
	}
	for _, fault := range faults {
		sources = append(sources, corpus.SourceOf(fault.Name))
	}
	return sources
}
