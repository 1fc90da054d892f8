package class

import (
	"fmt"

	"example.com/retrykata/cmd/grade/internal/result"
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

// rewriteNote points out a hand-in of the fix round that is far from what was handed out.
func rewriteNote(r *result.Result) string {
	if r.Fix == nil || r.Fix.Change == nil || !r.Fix.Change.IsRewrite() {
		return ""
	}
	return "a rewrite, or from another pack: " + r.Fix.Change.String()
}
