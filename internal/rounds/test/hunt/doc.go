// Package hunt judges a suite of tests by what it catches.
//
// A run is one fresh process, in which some tests meet one implementation. A
// right implementation keeps every rule, and a fault is one that breaks a rule.
//
// First the suite is sifted (sift.go): a test that fails on a right implementation
// is unfair and is left out, until the rest passes on all of them. Then that rest
// runs on each fault, and catches it by failing every time (catch.go). Controls are
// runs on right implementations in between. If one fails, the sifting starts again.
// Last, each unfair test is run some more, to say why it is so (explain.go).
//
// A test that fails while the machine is late gets another run (run.go).
package hunt
