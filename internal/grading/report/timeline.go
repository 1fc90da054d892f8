package report

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"

	"example.com/retrykata/grader/evidence"
)

// A bar draws a row's two lengths, as shares of the timeline's longest.
type bar struct {
	Right float64 // as far as it should have gone, and did
	Over  float64 // how much further it went
	Short float64 // how much is missing
}

func bars(rows []evidence.Row) []bar {
	var longest time.Duration = 1
	for _, row := range rows {
		longest = max(longest, row.WantTime, row.GotTime)
	}
	share := func(length time.Duration) float64 { return float64(max(length, 0)) / float64(longest) }
	drawn := make([]bar, len(rows))
	for i, row := range rows {
		want := share(row.WantTime)
		got := share(row.GotTime)
		if row.Wrong || row.WantTime == 0 {
			drawn[i] = bar{Right: min(want, got), Over: max(got-want, 0), Short: max(want-got, 0)}
		} else {
			drawn[i] = bar{Right: got}
		}
	}
	return drawn
}

func (s *sheet) bar(drawn bar) string {
	const (
		fullWidth = 12
		slack     = 1e-9 // so that a float's rounding adds no block
	)
	blocks := func(block string, share float64) string {
		return strings.Repeat(block, int(math.Ceil(share*fullWidth-slack)))
	}
	return blocks("█", drawn.Right) + s.paint(blocks("▒", drawn.Over)+blocks("░", drawn.Short), color.FgRed)
}

// widestCell is the most that the table takes. A row with more is written out on lines of its own.
const widestCell = 14

func fitsTable(row evidence.Row) bool { return max(columns(row.Want), columns(row.Got)) <= widestCell }

// A table is the widths of a timeline's columns.
type table struct{ label, want, got int }

func tableFor(rows []evidence.Row) table {
	t := table{want: len("want"), got: len("got")}
	for _, row := range rows {
		if fitsTable(row) {
			t.label = max(t.label, columns(row.Label))
			t.want = max(t.want, columns(row.Want))
			t.got = max(t.got, columns(row.Got))
		}
	}
	return t
}

func (t table) cells(label, want, got string) string {
	return margin + pad(label, t.label) + "   " + alignRight(want, t.want) + "   " + alignRight(got, t.got)
}

func (s *sheet) timeline(rows []evidence.Row) {
	t := tableFor(rows)
	if slices.ContainsFunc(rows, fitsTable) {
		s.line(s.paint(t.cells("", "want", "got"), color.Faint))
	}
	for i, drawn := range bars(rows) {
		row := rows[i]
		if !fitsTable(row) {
			s.wrap(margin+row.Label+", want: ", len(margin)+2, row.Want)
			got := strings.ReplaceAll(row.Got, `\n`, "; ") // joined errors have line breaks
			s.wrap(margin+row.Label+", got:  ", len(margin)+2, got)
			continue
		}
		line := t.cells(row.Label, row.Want, row.Got) + "  " + s.bar(drawn)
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
