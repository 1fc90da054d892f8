package rules

import "math"

// A count is damning when a fair source would give one so far out with odds
// below e^-damning. docs/grading.md adds the odds up over a whole run.
const damning = 33

// rounding is how far the tolerance on a pause can move a share of a window:
// 0.1% of base at each end of a window that is 20% of base wide.
const rounding = 0.012

// tooFew and tooMany test k hits in n draws against their fair share.
func tooFew(k, n int, share float64) bool {
	share -= rounding
	return float64(k) < share*float64(n) && surprise(k, n, share) > damning
}

func tooMany(k, n int, share float64) bool { return tooFew(n-k, n, 1-share) }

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

// bins is how finely a window is divided.
const bins = 20

// A patch is a part of a window, as fractions of it, and how many draws fell there.
type patch struct {
	from, to float64
	hits     int
}

// uneven returns the run of bins whose share of the draws is least believable,
// if any is damning. Each draw is a position in its window, from 0 to 1.
func uneven(draws []float64) (worst patch, found bool) {
	var below [bins + 1]int
	for _, draw := range draws {
		for edge := min(max(int(draw*bins), 0), bins-1) + 1; edge <= bins; edge++ {
			below[edge]++
		}
	}
	most := 0.0
	for from := range bins {
		for to := from + 1; to <= bins; to++ {
			hits, share := below[to]-below[from], float64(to-from)/bins
			if !tooFew(hits, len(draws), share) && !tooMany(hits, len(draws), share) {
				continue
			}
			if s := surprise(hits, len(draws), share); s > most {
				most, worst, found = s, patch{float64(from) / bins, float64(to) / bins, hits}, true
			}
		}
	}
	return worst, found
}
