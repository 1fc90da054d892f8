//go:build !race

package probe

import "sync/atomic"

// DetectsRaces says whether the race detector is built in.
const DetectsRaces = false

func countUnseen(counter *atomic.Int64) { counter.Add(1) }

func raceErrors() int { return 0 }
