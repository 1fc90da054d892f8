// Package chance tells how unlikely a sample is, if it comes from a fair source.
// It is not public API.
package chance

import "math"

// A Bar is how unlikely a count must be: a fair source gives one so far out with odds below e^-Bar.
type Bar float64

const (
	// Subtle is for a large sample's first look, which must not overlook a mild bias.
	Subtle Bar = 8
	// Suspicious is enough to draw more.
	Suspicious Bar = 13
	// Decisive is enough to fail an answer. docs/grading.md adds the odds up over a whole run.
	Decisive Bar = 38
)

// TooFew reports whether k hits in n draws are too few, when each hits with at least the given odds.
func (bar Bar) TooFew(k, n int, odds float64) bool {
	short := odds*float64(n) - float64(k)
	variance := odds * (1 - odds) * float64(n)
	if short <= 0 || short*short < float64(bar)*variance {
		return false // the surprise is at most short²/variance, which takes no logarithm
	}
	return surprise(k, n, odds) > float64(bar)
}

// TooMany reports whether k hits in n draws are too many, when each hits with at most the given odds.
func (bar Bar) TooMany(k, n int, odds float64) bool { return bar.TooFew(n-k, n, 1-odds) }

// surprise is the exponent of the Chernoff bound on k hits in n draws at odds p.
func surprise(k, n int, p float64) float64 {
	term := func(count int, p float64) float64 {
		if count == 0 {
			return 0
		}
		return float64(count) * math.Log(float64(count)/float64(n)/p)
	}
	return term(k, p) + term(n-k, 1-p)
}

// bins is how finely the range from 0 to 1 is divided.
const bins = 20

// TestsOfUneven is how many counts Uneven puts to the test.
const TestsOfUneven = bins * (bins + 1)

// A Patch is a part of the range from 0 to 1, and how many draws fell there.
type Patch struct {
	From, To float64
	Hits     int
}

// Uneven returns the run of bins whose share of the draws is least believable, if
// any passes the bar. The true share of a run may be off by slack either way.
func (bar Bar) Uneven(draws []float64, slack float64) (worst Patch, found bool) {
	var below [bins + 1]int
	for _, draw := range draws {
		below[min(max(int(draw*bins), 0), bins-1)+1]++
	}
	for edge := range bins {
		below[edge+1] += below[edge]
	}
	most := 0.0
	for from := range bins {
		for to := from + 1; to <= bins; to++ {
			hits := below[to] - below[from]
			share := float64(to-from) / bins
			if !bar.TooFew(hits, len(draws), share-slack) && !bar.TooMany(hits, len(draws), share+slack) {
				continue
			}
			if s := surprise(hits, len(draws), share); s > most {
				most = s
				worst = Patch{float64(from) / bins, float64(to) / bins, hits}
			}
		}
	}
	return worst, most > 0
}
