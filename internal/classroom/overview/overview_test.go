package overview

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// student has a mark for success, cap and concurrency, as far as statuses go.
func student(name string, status result.Status, statuses ...judge.Status) Student {
	r := &result.Result{Status: status}
	for i, rule := range threeRules()[:len(statuses)] {
		mark := result.Rule{ID: rule.ID, Stage: rule.Stage, Status: statuses[i], MaxPoints: rule.Points}
		if mark.Status == judge.Pass {
			mark.Points = rule.Points
		}
		r.Add(mark)
	}
	return Student{Name: name, Status: status, Result: r, Code: func() []string { return nil }}
}

func threeRules() []rules.Rule {
	selected, _ := rules.Select("", []string{"success", "cap", "concurrency"})
	return selected
}

func mixedClass() *Class {
	return &Class{Rules: threeRules(), Students: []Student{
		student("unchecked", result.Passed, judge.Pass, judge.Pass),
		student("no cap", result.Failed, judge.Pass, judge.Blocked, judge.Fail),
		student("broken", result.BuildFailed, judge.Blocked, judge.Blocked, judge.Blocked),
		{Name: "absent", Status: Missing},
	}}
}

func written(t *testing.T, write func(io.Writer) error) string {
	var text strings.Builder
	require.NoError(t, write(&text))
	return text.String()
}

func TestARuleThatWasNotCheckedHasNoCell(t *testing.T) {
	assert.Equal(t, []string{
		"\uFEFFstudent,id,status,score,max_score,core,production,success,cap,concurrency," +
			"late,hash,note,feedback,same_as,check_by_hand",
		"unchecked,,passed,11,11,5,6,5,6,,,,,,,",
		"no cap,,failed,5,15,5,0,5,0,0,,,,,,",
		"broken,,build_failed,0,15,0,0,0,0,0,,,,,,",
		"absent,,missing,,15,,,,,,,,,,,",
		"",
	}, strings.Split(written(t, mixedClass().CSV), "\r\n"))
}

func TestReteachingCountsTheZerosOfTheCSV(t *testing.T) {
	page := written(t, mixedClass().HTML)
	assert.Contains(t, page, "<b>cap</b>: 2 of 3 lost it")
	assert.Contains(t, page, "(0 failed, 1 blocked, 1 not run)")
	assert.Contains(t, page, "<b>concurrency</b>: 2 of 2 lost it")
	assert.NotContains(t, page, "<b>success</b>", "code that never ran says nothing about a rule")
	assert.Contains(t, page, "<b>11</b>/11")
	assert.Equal(t, 1, strings.Count(page, "“Blocked” means"))
	assert.Contains(t, written(t, mixedClass().Lecture), "<h2>cap</h2>")
}

func TestMedian(t *testing.T) {
	for want, results := range map[string][]*result.Result{
		"":        nil,
		"50/100":  {{Score: 100, MaxScore: 100}, {Score: 0, MaxScore: 100}},
		"46.5/50": {{Score: 43, MaxScore: 50}, {Score: 50, MaxScore: 50}},
		"7/100":   {{Score: 90, MaxScore: 100}, {Score: 0, MaxScore: 100}, {Score: 7, MaxScore: 100}},
		"75%":     {{Score: 96, MaxScore: 96}, {Score: 50, MaxScore: 100}},
	} {
		assert.Equal(t, want, median(results))
	}
}

func TestAFormulaIsGuardedAndReadBack(t *testing.T) {
	for name, want := range map[string]string{
		"=1":      "'=1",
		"＠a":      "'＠a",
		"b;=1":    "b;'=1",
		"O'Brien": "O'Brien",
		"Ann-Bo":  "Ann-Bo",
	} {
		class := &Class{Students: []Student{{Name: name, Status: Missing}}}
		text := written(t, class.CSV)
		assert.Contains(t, text, "\r\n"+want+",")
		assert.Equal(t, name, ParseCSV(text)[0]["student"])
	}
}

func TestTheExampleIsAFailureOfTheCommonestKind(t *testing.T) {
	lost := func(name string, status judge.Status, message string) Student {
		s := student(name, result.Failed, status)
		s.Result.Rules[0].Message = message
		return s
	}
	class := &Class{Rules: threeRules(), Students: []Student{
		lost("a", judge.Blocked, "no Do"),
		lost("b", judge.Blocked, "no Do"),
		lost("c", judge.Blocked, "no Do"),
		lost("d", judge.Fail, "rare"),
		lost("e", judge.Fail, "common"),
		lost("f", judge.Fail, "common"),
	}}
	worst := class.misses()[0]
	assert.Equal(t, "common", worst.Typical().Message)
	assert.Equal(t, 2, worst.Alike)
}
