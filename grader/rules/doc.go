// Package rules is the kata's catalogue: one file for each rule, and one list of
// them. The command, go test, the statement and the docs all read that list. It
// is not public API.
//
// Beside its wording, a rule brings four things to the judge:
//
//   - Values: the unusual things that it owns, such as a Policy with Attempts left
//     out. They are played alone, and in every pair with the values of other rules.
//   - Examples: points of the space that pairs would not reach, or that a report
//     should show first.
//   - A Check, which sees every play, whatever rule that play was made for, and
//     compares it with the statement's model.
//   - Situations: what must have happened at least once for a pass to mean anything,
//     in some rule's example or with one value alone.
//
// A check reports a symptom, and need not know its cause. The attempts check sees
// Do give up early. If that happens only with a wrapped error, the judge charges
// wrapped-errors, which owns that value. So some rules need no check of their own.
// A core rule's symptom always yields like that to a later stage's value. Any other
// yields only to the rules in its YieldsTo, and to one of its stage that Encloses.
package rules
