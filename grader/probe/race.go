//go:build race

package probe

import "runtime"

// DetectsRaces says whether the race detector is built in.
const DetectsRaces = true

func raceErrors() int { return runtime.RaceErrors() }
