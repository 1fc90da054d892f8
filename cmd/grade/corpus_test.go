package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// sharedGrader does in this process what grade does for one answer, and spares each the command's start.
var sharedGrader = sync.OnceValues(func() (*grading.Grader, error) {
	return grading.New(context.Background(), assignment.Assignment{Round: assignment.Write}, io.Discard)
})

type answerCheck func(*testing.T, corpus.Answer, *result.Result)

// gradeAll grades each answer in a parallel subtest. A result is nil if -run left it out.
func gradeAll(t *testing.T, name string, answers []corpus.Answer, check answerCheck) []*result.Result {
	grader, err := sharedGrader()
	require.NoError(t, err)
	results := make([]*result.Result, len(answers))
	t.Run(name, func(t *testing.T) {
		for i, answer := range answers {
			t.Run(answer.Name, func(t *testing.T) {
				t.Parallel()
				r, err := grader.Grade(t.Context(), "answer", func() (*submission.Submission, error) {
					return submission.Read("stdin", strings.NewReader(answer.Source)) // as grade - names it
				})
				require.NoError(t, err)
				results[i] = r
				check(t, answer, r)
			})
		}
	})
	return results
}

// sample returns every nth answer or, under -slow, all of them.
func sample(answers []corpus.Answer, n int) (sampled []corpus.Answer) {
	for i, answer := range answers {
		if *slow || i%n == 0 {
			sampled = append(sampled, answer)
		}
	}
	return sampled
}

// checkAnswer compares a result with the answer's label. What this machine cannot check is skipped, and said to be.
func checkAnswer(t *testing.T, answer corpus.Answer, r *result.Result) {
	require.Empty(t, r.Problems)
	for _, id := range r.Unchecked {
		if slices.Contains(answer.Loses, id) {
			t.Skip("this machine cannot check ", id)
		}
	}
	assert.ElementsMatch(t, answer.Loses, r.FixOrder, "%+v", r.ToFix())
	checkMessage(t, answer, r)
}

func checkMessage(t *testing.T, answer corpus.Answer, r *result.Result) {
	if answer.Rule != "" {
		mark := r.Rule(answer.Rule)
		require.Equal(t, judge.Fail, mark.Status, mark.Message)
		assert.Contains(t, mark.Message, answer.Says)
	}
}

// TestCorpus grades every right answer, and a sample of the others that has a mistake for each rule.
func TestCorpus(t *testing.T) {
	gradeAll(t, "right", corpus.Right(), checkAnswer)
	wrong := gradeAll(t, "wrong", sample(corpus.Wrong(), 4), checkWrong)
	gradeAll(t, "planted", sample(corpus.Planted(), 8), checkAnswer)
	gradeAll(t, "half-finished", sample(corpus.HalfFinished(), 4), checkHalfFinished)
	t.Run("lines", func(t *testing.T) {
		skipUnlessSlow(t)
		checkLinesOfCorpus(t, wrong)
	})
}

func checkWrong(t *testing.T, answer corpus.Answer, r *result.Result) {
	require.NotEmpty(t, answer.Says)
	checkAnswer(t, answer, r)
	checkLines(t, r)
	checkReportsAreTame(t, r)
}

func checkHalfFinished(t *testing.T, answer corpus.Answer, r *result.Result) {
	require.Greater(t, len(answer.Loses), 1)
	checkAnswer(t, answer, r)
	checkLines(t, r)
	checkBlockersHaveFailed(t, r)
}

func checkBlockersHaveFailed(t *testing.T, r *result.Result) {
	for _, rule := range r.Rules {
		if rule.BlockedBy != "" {
			assert.Equal(t, judge.Fail, r.Rule(rule.BlockedBy).Status, rule.ID)
		}
	}
}

// TestCorpusFigures goes by the labels, which TestCorpus holds the grader to. So it needs no race detector.
func TestCorpusFigures(t *testing.T) {
	wrong := corpus.Wrong()
	table := "| rule | wrong answers | fail it alone | the others also lose |\n| --- | --- | --- | --- |\n"
	lost := 0
	for _, rule := range rules.All() {
		count := 0
		var others []string
		for _, answer := range wrong {
			if answer.Rule != rule.ID {
				continue
			}
			count++
			lost += len(answer.Loses)
			if len(answer.Loses) > 1 {
				others = append(others, alsoLost(answer))
			}
		}
		alone := count - len(others)
		assert.Positive(t, alone, "no answer fails %s alone", rule.ID)
		table += fmt.Sprintf("| `%s` | %d | %d | %s |\n", rule.ID, count, alone, strings.Join(others, "; "))
	}
	mean := float64(lost) / float64(len(wrong))
	assert.LessOrEqual(t, mean, 1.15)
	goldenPart(t, filepath.Join(root(t), "docs", "grading.md"), "corpus", fmt.Sprintf(
		"All %d right answers score 100. All %d half-finished ones lose just the rules that they are labelled with.\n"+
			"The %d with one mistake lose %.2f rules on average, blocked ones included.\n\n%s",
		len(corpus.Right()), len(corpus.HalfFinished()), len(wrong), mean, table))
}

func alsoLost(answer corpus.Answer) string {
	name := strings.TrimPrefix(answer.Name, answer.Rule+"/")
	if len(answer.Loses) == len(rules.All()) {
		return name + ": everything"
	}
	also := slices.DeleteFunc(slices.Clone(answer.Loses), func(id string) bool { return id == answer.Rule })
	return name + ": `" + strings.Join(also, "`, `") + "`"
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
	for name, answers := range map[string][]corpus.Answer{
		"right": corpus.Right(),
		"wrong": slices.Concat(corpus.Wrong(), corpus.HalfFinished()),
	} {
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
