package replay

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/internal/grading/result"
)

// fold puts one step in place of each stretch that there is no room for.
func (st story) fold(rows []row) []result.Step {
	keep := st.choose(rows)
	var steps []result.Step
	for i := 0; i < len(rows); i++ {
		if keep[i] {
			steps = append(steps, rows[i].Step)
			continue
		}
		first := i
		for i+1 < len(rows) && !keep[i+1] {
			i++
		}
		steps = append(steps, folded(rows, first, i))
	}
	return steps
}

func folded(rows []row, first, last int) result.Step {
	note := "… " + evidence.Plural(last-first+1, "more step")
	before := 0
	if first > 0 {
		before = rows[first-1].calls
	}
	if calls := rows[last].calls - before; calls > 0 {
		note += ", with " + evidence.Plural(calls, "call") + " of fn"
	}
	return result.Step{Note: note}
}

// choose keeps the marked steps, and then as much as fits: what led up to the start, what followed, and the beginning.
func (st story) choose(rows []row) []bool {
	const (
		opening   = 8
		following = 4
		repeats   = 3
		// Each marked step may bring a fold with it, and so may the end.
		leading = result.MaxSteps - opening - following - 2*result.MaxLines - 1
	)
	keep := make([]bool, len(rows))
	at := slices.IndexFunc(rows, func(r row) bool { return r.step == st.start })
	if at < 0 {
		at = len(rows) - 1
	}
	seen := map[int]int{}
	from := at
	for ; from > 0 && at-from < leading; from-- {
		earlier := rows[from-1]
		if earlier.step == nil || earlier.calls != rows[at].calls {
			continue
		}
		seen[earlier.step.site]++
		if seen[earlier.step.site] > repeats {
			break // a loop within one pause
		}
	}
	if from <= opening+result.MaxLines {
		from = 0 // hardly worth a fold
	}
	for i, r := range rows {
		keep[i] = i < opening || from <= i && i <= at+following || slices.Contains(st.marked, r.step)
	}
	return keep
}
