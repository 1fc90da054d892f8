// Package report writes one answer's result for a person or another system.
//
// [Named] gives each [Format]. Text of any kind is put together on a sheet
// (sheet.go), which wraps it at 80 columns and colours it for a terminal. The
// summary (summary.go) and a rule's block (rule.go) are the parts that the text
// report, [Progress], JUnit and Gradescope are all made of. Pages come from the
// templates in pages.
//
// A result has been through [result.Result.Tame], so its text is safe to print.
//
// The fix round is about tickets. Which rule is behind an open one is a hint, so
// no format but JSON names it unless hints were asked for.
package report
