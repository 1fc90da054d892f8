package class

import (
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// checkComparable refuses to put results for different rounds, rules or bugs into one table.
func (j *Job) checkComparable(kept []*record) error {
	now := j.Grader.Blank()
	ids := rules.IDs(j.Grader.Rules())
	for _, r := range kept {
		var other, same string
		switch {
		case r.Result == nil:
			continue
		case r.Result.Fix != nil && r.Result.Handout() != now.Handout(): // a pack sets the round and rules too
			other = "another pack"
			same = "--pack"
		case r.round() != now.Round:
			other = "another round"
			same = "round: --round " + string(r.round())
		case !slices.Equal(r.Rules, ids):
			other = "other rules"
			same = "rules: --rules " + strings.Join(r.Rules, ",")
		default:
			continue
		}
		return fmt.Errorf("%s holds results for %s, such as that of %s, who is not in this download.\n"+
			"Grade the whole class again, or choose another --out, or use the same %s",
			j.Dir, other, result.Plain(r.Student.Name, longestCell), same)
	}
	return nil
}

// checkWritable stops the run, before any time is spent, if it would have to replace a file that is not ours.
func (j *Job) checkWritable(folder *folder) error {
	names := []string{gradesFile, overviewFile, lectureFile}
	if j.Book != nil {
		names = append(names, sheetFile, feedbackZip)
	}
	for _, student := range j.Roster.Students {
		for _, r := range folder.course.rowsOf(newRecord(student)) {
			names = append(names, r.stem+".html", r.stem+".json")
		}
	}
	for _, name := range names {
		if err := folder.ledger.check(name); err != nil {
			return err
		}
	}
	return nil
}
