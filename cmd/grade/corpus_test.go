package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/grader/corpus"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
)

// gradeAll grades each answer in a parallel subtest. A result is nil if -run left it out.
func gradeAll(t *testing.T, name string, answers []corpus.Answer, check func(*testing.T, corpus.Answer, *result.Result)) []*result.Result {
	results := make([]*result.Result, len(answers))
	t.Run(name, func(t *testing.T) {
		for i, answer := range answers {
			t.Run(answer.Name, func(t *testing.T) {
				t.Parallel()
				results[i] = gradeSource(t, answer.Source)
				check(t, answer, results[i])
			})
		}
	})
	return results
}

func checkAnswer(t *testing.T, answer corpus.Answer, r *result.Result) {
	if answer.Rule == "" {
		assert.Equal(t, 100, r.Score, "%+v %+v", r.Problems, r.ToFix())
		return
	}
	mark := r.Rule(answer.Rule)
	if strings.Contains(answer.Says, "race detector") && !r.Checks.Race {
		t.Skip("this Go has no race detector")
	}
	require.Equal(t, judge.Fail, mark.Status, "%s %+v", mark.Message, r.Problems)
	assert.Contains(t, mark.Message, answer.Says)
}

func TestCorpus(t *testing.T) {
	right, wrong := corpus.Right(t), corpus.Wrong(t)
	gradeAll(t, "right", right, checkAnswer)
	results := gradeAll(t, "wrong", wrong, func(t *testing.T, answer corpus.Answer, r *result.Result) {
		require.NotEmpty(t, answer.Says)
		checkAnswer(t, answer, r)
		assert.Equal(t, answer.Rule, r.FixOrder[0], "the cause comes first")
		checkReportsAreTame(t, r)
	})
	for _, r := range results {
		if r == nil || !r.Checks.Race || t.Failed() {
			return // the figures below need every answer
		}
	}

	table, allLost := "| rule | wrong answers | fail it alone | the others also lose |\n| --- | --- | --- | --- |\n", 0
	for _, rule := range rules.All() {
		var count, alone int
		var others []string
		for i, answer := range wrong {
			if answer.Rule != rule.ID {
				continue
			}
			also := results[i].FixOrder[1:]
			count, allLost = count+1, allLost+1+len(also)
			switch name := strings.TrimPrefix(answer.Name, rule.ID+"/"); {
			case len(also) == 0:
				alone++
			case len(also) == len(rules.All())-1:
				others = append(others, name+": everything")
			default:
				others = append(others, name+": `"+strings.Join(also, "`, `")+"`")
			}
		}
		assert.Positive(t, alone, "no answer fails %s alone", rule.ID)
		table += fmt.Sprintf("| `%s` | %d | %d | %s |\n", rule.ID, count, alone, strings.Join(others, "; "))
	}
	mean := float64(allLost) / float64(len(wrong))
	assert.LessOrEqual(t, mean, 1.5)
	goldenPart(t, filepath.Join(corpus.Root(t), "docs", "grading.md"), "corpus", fmt.Sprintf(
		"All %d right answers score 100. All %d wrong ones fail their rule, and lose %.2f rules on average,\nblocked ones included.\n\n%s",
		len(right), len(wrong), mean, table))
}

var soak = flag.Int("soak", 0, "grade this many right answers, and as many wrong ones, on a busy machine")

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("pass -soak N")
	}
	for range 4 {
		busy := exec.CommandContext(t.Context(), "sh", "-c", "while kill -0 $PPID; do :; done")
		require.NoError(t, busy.Start())
		t.Cleanup(func() { _ = busy.Wait() })
	}
	for name, answers := range map[string][]corpus.Answer{"right": corpus.Right(t), "wrong": corpus.Wrong(t)} {
		// Each is graded at least twice, and a short run is spread over the whole corpus.
		distinct := max(min(len(answers), *soak/2), 1)
		queue := make([]corpus.Answer, *soak)
		for i := range queue {
			queue[i] = answers[i%distinct*len(answers)/distinct]
		}
		results := gradeAll(t, name, queue, checkAnswer)
		for i, r := range results {
			assert.Equal(t, marks(results[i%distinct]), marks(r), queue[i].Name)
		}
	}
}

func marks(r *result.Result) (statuses []string) {
	for _, rule := range r.Rules {
		statuses = append(statuses, rule.ID+" "+string(rule.Status))
	}
	return statuses
}
