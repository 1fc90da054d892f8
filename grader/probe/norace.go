//go:build !race

package probe

// DetectsRaces says whether the race detector is built in.
const DetectsRaces = false

func raceErrors() int { return 0 }
