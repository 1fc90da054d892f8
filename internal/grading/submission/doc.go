// Package submission finds the answer in a hand-in, and parses it.
//
// A hand-in is all that somebody sent. A [Submission] is the files in it that
// are graded. Given a folder that holds
//
//	retry.go  retry_old.go  jitter.go  notes.pdf
//
// it takes three steps:
//
//  1. A survey lists the files (survey.go).
//  2. Those that define Do are candidates, and preferences choose among them
//     (choose.go). Here retry_old.go gives way, as a draft.
//  3. An assembly adds the files beside it that it needs (assemble.go): jitter.go, if retry.go calls into it.
//
// The other source is passed over, each file with its reason. What holds no answer,
// or cannot be read, matters only if no answer is found. Then it is a [Fault],
// which is the author's to mend. Any other error is the machine's.
//
// In the test round, tests.go takes the place of steps 2 and 3.
package submission
