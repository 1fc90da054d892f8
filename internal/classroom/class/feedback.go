package class

import (
	"context"
	"io"

	"example.com/retrykata/internal/grading/report"
)

// writeFeedback writes a page and a JSON result for each student of a hand-in.
func (f *folder) writeFeedback(whole *record) error {
	for _, r := range f.course.rowsOf(whole) {
		formats := map[string]func(io.Writer) error{r.stem + ".html": r.writePage, r.stem + ".json": r.writeJSON}
		for name, render := range formats {
			// Only this download's files were checked before the run. An edit to another must not stop it now.
			edited := whole.origin == earlier && f.ledger.check(name) != nil
			if r.Result == nil || edited {
				f.ledger.keep(name)
				continue
			}
			if err := f.ledger.write(name, render); err != nil {
				return err
			}
		}
	}
	return nil
}

// refreshFeedback does the same for an earlier run's record, as the course may have new names for its students.
func (f *folder) refreshFeedback(_ context.Context, kept *record) error {
	whole, err := f.reread(kept)
	if err != nil {
		return err
	}
	return f.writeFeedback(whole)
}

func (r *row) writePage(w io.Writer) error { return report.Feedback(w, r.Result, r.ID) }
func (r *row) writeText(w io.Writer) error { return report.Text(w, r.Result) }
func (r *row) writeJSON(w io.Writer) error { return report.JSON(w, r.Result) }
