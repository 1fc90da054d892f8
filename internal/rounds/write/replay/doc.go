// Package replay plays a failed rule's scenario again with recording on, and
// tells from that which of the answer's lines to show.
//
// Take delay *= time.Duration(p.Multiplier), with a Multiplier of 1.5. The
// finding says that pause 2 was wrong. The recording becomes a history of steps,
// one for each time that a statement ran (read.go). The step in which time
// passed after call 2 is where it showed (start.go). That step read delay, which
// the multiplication had last set, and so the walk goes backwards: through
// values, and through the conditions that let each step run (causes.go).
//
// A line ranks higher the nearer it is on that walk, if it names what the rule is
// about (cues.go), and if it did not run so in a like scenario that passed
// (rank.go). The best become the rule's lines, and the steps around the wrong one
// become its replay (story.go, fold.go).
package replay
