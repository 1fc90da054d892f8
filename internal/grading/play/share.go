package play

import (
	"cmp"
	"slices"

	"example.com/retrykata/grader/scenario"
)

// worthSharing is the cost at which a batch takes as long to play as a second process takes to start.
const worthSharing = 5000

// shareOut gives each process its scenarios, as indexes in playing order. Jitter
// needs two processes anyway, so they can halve the rest of the work. After a
// crash that would only crash twice over each mistake.
func shareOut(batch []scenario.Scenario, healthy bool) map[scenario.Process][]int {
	costs := make([]int, len(batch))
	dearestFirst := make([]int, len(batch))
	total := 0
	for i, s := range batch {
		costs[i] = s.Cost()
		dearestFirst[i] = i
		total += costs[i]
	}
	slices.SortStableFunc(dearestFirst, func(a, b int) int { return costs[b] - costs[a] })

	shares := map[scenario.Process][]int{}
	loads := map[scenario.Process]int{}
	for _, i := range dearestFirst {
		freest := scenario.FirstProcess
		if healthy && total > worthSharing && loads[scenario.SecondProcess] < loads[scenario.FirstProcess] {
			freest = scenario.SecondProcess
		}
		process := cmp.Or(batch[i].Process, freest)
		shares[process] = append(shares[process], i)
		loads[process] += costs[i]
	}
	for _, share := range shares {
		slices.SortFunc(share, func(a, b int) int { return cmp.Or(turn(batch[a])-turn(batch[b]), a-b) })
	}
	return shares
}

// turn puts first the scenario that a process must open with.
func turn(s scenario.Scenario) int {
	if s.Process != scenario.AnyProcess {
		return 0
	}
	return 1
}
