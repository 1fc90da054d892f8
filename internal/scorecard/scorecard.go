// Package scorecard writes the interviewer's sheet: a reading of how the code
// behaves, half a mark for the code and half for the questions asked before
// writing it, and what is needed for a debrief. The test and fix rounds leave
// nothing to be asked, so there the code is the whole mark.
package scorecard

import (
	"slices"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// A Sheet is what a scorecard is made from.
type Sheet struct {
	*result.Result
	Code  *submission.Submission // nil if there was none to read
	Asked *Asked                 // if nil, that half is left open
}

// CodeMark is the code's half of the mark.
func (s Sheet) CodeMark() int { return share(s.Score, s.MaxScore) }

// Total needs Asked.
func (s Sheet) Total() int { return s.CodeMark() + s.Asked.Mark() }

// Topics lists the questions that a candidate could ask.
func (s Sheet) Topics() []topic { return topics }

// Failures returns the rules that have a scenario to show, the first to fix first.
func (s Sheet) Failures() []result.Rule {
	return slices.DeleteFunc(s.ToFix(), func(rule result.Rule) bool { return rule.Status != judge.Fail })
}

// mostFollowUps is how many come from failures, before the one on idempotency.
const mostFollowUps = 3

var idempotency = rules.Question{
	Ask: "The call is a payment, and it timed out. Is it safe to retry?",
	GoodReply: "Not as it stands: it may have gone through. Retry only what is idempotent, " +
		"or send one idempotency key with every attempt so that the server charges once.",
}

type followUp struct {
	rules.Question
	About string // the failed rule, if any
}

// FollowUps starts from what went wrong. If nothing did, it goes beyond the core.
func (s Sheet) FollowUps() (questions []followUp) {
	for _, rule := range s.Failures() {
		asked := slices.ContainsFunc(questions, func(q followUp) bool { return q.Question == rule.FollowUp })
		if !asked && rule.FollowUp.Ask != "" && len(questions) < mostFollowUps {
			questions = append(questions, followUp{rule.FollowUp, rule.ID})
		}
	}
	for _, rule := range rules.All() {
		if s.Status == result.Passed && (rule.ID == "jitter" || rule.ID == "cancel-during-pause") {
			questions = append(questions, followUp{Question: rule.FollowUp})
		}
	}
	return append(questions, followUp{Question: idempotency})
}
