package class

import (
	"fmt"

	"example.com/retrykata/internal/grading/result"
)

// checkHandout refuses to put results for different bugs into one table.
func (j *Job) checkHandout(kept []*record) error {
	handout := j.Grader.Blank().Handout()
	for _, r := range kept {
		if r.Result != nil && r.Result.Handout() != handout {
			return fmt.Errorf("%s holds results for another pack, such as that of %s, who is not in this download.\n"+
				"Grade the whole class again, or choose another --out, or use the same --pack", j.Dir, r.Student.Name)
		}
	}
	return nil
}

// fixNotes says what a row's points do not show in the fix round.
func fixNotes(r *result.Result) []string {
	if r.Fix == nil {
		return nil
	}
	var notes []string
	for _, id := range r.Fix.Broken {
		notes = append(notes, fmt.Sprintf("broke %s (%d)", id, r.Rule(id).Points))
	}
	if r.Fix.Change != nil && r.Fix.Change.IsRewrite() {
		notes = append(notes, "a rewrite, or from another pack: "+r.Fix.Change.String())
	}
	return notes
}
