//go:build race

package probe

import (
	"runtime"
	"sync/atomic"
)

// DetectsRaces says whether the race detector is built in.
const DetectsRaces = true

// countUnseen counts without the race detector taking that for an order among the callers, which would hide their races.
func countUnseen(counter *atomic.Int64) {
	runtime.RaceDisable()
	counter.Add(1)
	runtime.RaceEnable()
}

func raceErrors() int { return runtime.RaceErrors() }
