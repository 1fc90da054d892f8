//go:build race

package probe

import "runtime"

func raceErrors() int { return runtime.RaceErrors() }
