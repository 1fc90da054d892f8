package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// The shares of one-mistake answers that docs/grading.md promises, in percent.
const (
	leastNearTheEdit  = 90
	leastFailingAgain = 85 // the rest are data races, and jitter that only a sample shows
)

// checkLinesOfCorpus measures the results that TestCorpus has made. It needs them all.
func checkLinesOfCorpus(t *testing.T, wrong []*result.Result) {
	if slices.Contains(wrong, nil) {
		t.Skip("some answers were not graded")
	}

	var failed, near, first, again, shown int
	for i, answer := range corpus.Wrong() {
		rule := wrong[i].Rule(answer.Rule)
		if rule.Status != judge.Fail {
			continue // this machine cannot check it
		}
		around := aroundTheEdit(originalOf(t, answer), answer.Source)
		rank := slices.IndexFunc(rule.Lines, func(line submission.Problem) bool { return around[line.Line] })
		failed++
		shown += len(rule.Lines)
		if rank >= 0 {
			near++
		} else {
			t.Log("no line near the edit: ", answer.Name)
		}
		if rank == 0 {
			first++
		}
		if rule.Replay != nil && rule.Replay.Failed {
			again++
		}
	}
	t.Logf("of %d answers, %d show a line near the edit, and %d show it first; %d go wrong again; %.1f lines each",
		failed, near, first, again, float64(shown)/float64(failed))
	assert.GreaterOrEqual(t, 100*near, leastNearTheEdit*failed)
	assert.GreaterOrEqual(t, 100*again, leastFailingAgain*failed)
}

// checkLines holds every failed rule to 1 to 5 lines that are the answer's own, and each replay to what it claims.
func checkLines(t *testing.T, r *result.Result) {
	for _, rule := range r.Rules {
		if rule.Status != judge.Fail {
			assert.Empty(t, rule.Lines, rule.ID)
			continue
		}
		assert.NotEmpty(t, rule.Lines, rule.ID)
		assert.LessOrEqual(t, len(rule.Lines), result.MaxLines, rule.ID)
		for _, line := range rule.Lines {
			assert.NotEmpty(t, line.Message, rule.ID)
			quoted := strings.Fields(strings.TrimSuffix(line.Source, "…"))
			assert.Contains(t, r.Sources[0].Lines[line.Line-1], quoted[0], rule.ID)
		}
		if assert.NotNil(t, rule.Replay, rule.ID) && !rule.Replay.Failed {
			assert.NotEmpty(t, rule.Replay.Note, rule.ID)
			for _, step := range rule.Replay.Steps {
				assert.Empty(t, step.Wrong, rule.ID)
			}
		}
	}
}

var fromLabel = regexp.MustCompile(`(?m)^from: .*$`)

// originalOf returns the right answer that a wrong one is an edit of.
func originalOf(t *testing.T, answer corpus.Answer) string {
	data, err := retrykata.Source.ReadFile("internal/corpus/testdata/wrong/" + answer.Rule + ".txtar")
	require.NoError(t, err)
	files := txtar.Parse(data).Files
	i := slices.IndexFunc(files, func(file txtar.File) bool { return answer.Rule+"/"+file.Name == answer.Name })
	return corpus.Edit(string(fromLabel.Find(files[i].Data))).Source
}

// aroundTheEdit returns the lines of an edited text that are new or next to a new one, or beside a gap where some went.
func aroundTheEdit(original, edited string) map[int]bool {
	before := strings.Split(original, "\n")
	after := strings.Split(edited, "\n")
	same := func(i, j int) bool { return strings.TrimSpace(before[i]) == strings.TrimSpace(after[j]) }

	// common[i][j] is how many lines before[i:] and after[j:] share, in order.
	common := make([][]int, len(before)+1)
	for i := len(before); i >= 0; i-- {
		common[i] = make([]int, len(after)+1)
		for j := len(after) - 1; j >= 0 && i < len(before); j-- {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if same(i, j) {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}

	around := map[int]bool{}
	for i, j := 0, 0; i < len(before) || j < len(after); {
		switch {
		case i < len(before) && j < len(after) && same(i, j):
			i++
			j++
		case j < len(after) && common[i][j+1] == common[i][j]:
			j++
			around[j-1] = true
			around[j] = true
			around[j+1] = true
		default:
			i++
			around[j] = true
			around[j+1] = true
		}
	}
	return around
}

func TestAroundTheEdit(t *testing.T) {
	for edited, want := range map[string][]int{
		"a b c d e":   nil,
		"a b X d e":   {2, 3, 4},
		"a b X c d e": {2, 3, 4},
		"a b d e":     {2, 3},
	} {
		var got []int
		around := aroundTheEdit("a\nb\nc\nd\ne", strings.ReplaceAll(edited, " ", "\n"))
		for line := range 7 {
			if around[line] {
				got = append(got, line)
			}
		}
		assert.Equal(t, want, got, fmt.Sprint("edited to ", edited))
	}
}
