// Package likeness looks at code apart from its author's names, comments and layout.
//
// It cuts a package into pieces, one for each top-level declaration, and each piece into
// words, which know whether they are a name that the author chose (words.go). Two things are made of those:
//
//   - A [Fingerprint] spells the pieces with a number for each such name, to find copies.
//   - A [Mask] spells them without anything personal, to show them in a lecture.
package likeness
