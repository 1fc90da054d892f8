// Package corpus is the answers that the grader is tested on and the rounds draw on. SPOILER: its
// testdata holds solutions. All of them are model-written and model-labelled.
//
// A right answer is a file. A wrong one is an edit of a right one, in a txtar
// file named after the rule that it must fail:
//
//	-- its-name --
//	from: the right answer that it edits, if not the reference
//	also: other rules that it loses, or "everything"
//	keeps: rules that it must pass all the same
//	says: words that the message must hold
//	line: text on a line that the report must point at
//	- text to replace, which must occur once; white space is free
//	+ what replaces it
//	= a declaration to add
//
// Lines of "-" that follow each other are one text, so a bare "+" parts two deletions.
// Imports are added and removed to fit. A half-finished answer is a file that
// opens with "// loses:" and all the rules that it does not pass. The bugs of the
// fix round are edits too: see [Bug].
//
// The corpus is built into the command, so a mistake in it is a bug, and panics.
package corpus
