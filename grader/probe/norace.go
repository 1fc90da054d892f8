//go:build !race

package probe

func raceErrors() int { return 0 }
