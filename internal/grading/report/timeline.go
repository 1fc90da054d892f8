package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/fatih/color"

	"example.com/retrykata/grader/evidence"
)

// A bar draws a row's two lengths, as shares of the timeline's longest.
type bar struct{ Right, Over, Short float64 }

func bars(rows []evidence.Row) []bar {
	var longest time.Duration = 1
	for _, row := range rows {
		longest = max(longest, row.WantTime, row.GotTime)
	}
	drawn := make([]bar, len(rows))
	for i, row := range rows {
		want, got := float64(max(row.WantTime, 0))/float64(longest), float64(max(row.GotTime, 0))/float64(longest)
		if drawn[i] = (bar{Right: got}); row.Wrong || row.WantTime == 0 {
			drawn[i] = bar{Right: min(want, got), Over: max(got-want, 0), Short: max(want-got, 0)}
		}
	}
	return drawn
}

const (
	barWidth   = 12
	widestCell = 14
)

func fitsTable(row evidence.Row) bool { return max(columns(row.Want), columns(row.Got)) <= widestCell }

func (s *sheet) timeline(rows []evidence.Row) {
	label, want, got, tabled := 0, len("want"), len("got"), false
	for _, row := range rows {
		if fitsTable(row) {
			label, want, got = max(label, columns(row.Label)), max(want, columns(row.Want)), max(got, columns(row.Got))
			tabled = true
		}
	}
	cells := func(a, b, c string) string {
		return fmt.Sprintf("%s%-*s   %*s   %*s  ", margin, label, a, want, b, got, c)
	}
	if tabled {
		s.line(s.paint(strings.TrimRight(cells("", "want", "got"), " "), color.Faint))
	}
	blocks := func(block string, share float64) string {
		return strings.Repeat(block, int(math.Ceil(share*barWidth-1e-9)))
	}
	for i, drawn := range bars(rows) {
		row := rows[i]
		if !fitsTable(row) {
			s.wrap(margin+row.Label+", want: ", len(margin)+2, row.Want)
			got := strings.ReplaceAll(row.Got, `\n`, "; ") // joined errors have line breaks
			s.wrap(margin+row.Label+", got:  ", len(margin)+2, got)
			continue
		}
		line := cells(row.Label, row.Want, row.Got) + blocks("█", drawn.Right) +
			s.paint(blocks("▒", drawn.Over)+blocks("░", drawn.Short), color.FgRed)
		switch {
		case row.Note != "":
			s.fill(line, len(margin), []string{"  ← " + row.Note})
		case row.Wrong:
			s.line(line, s.paint("←", color.FgRed))
		default:
			s.line(line)
		}
	}
}
