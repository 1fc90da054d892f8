package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/corpus"
)

var agreeEvery = flag.Int("agree-every", 8, "compare go test with grade on every nth answer of the corpus")

// TestGoTestAgreesWithGrade puts answers in the place of task/retry.go.
func TestGoTestAgreesWithGrade(t *testing.T) {
	skipUnlessSlow(t)
	// These need -race, a second process, a process to themselves, or other types.
	needsMore := regexp.MustCompile(`race detector|two processes|ended the process|started-by-init|started-once|` +
		`two-halves|second-half|success/(nil-|slice-|value-that)|as-a-key|nil-argument`)
	for i, answer := range append(corpus.Right(), corpus.Wrong()...) {
		sampled := i%*agreeEvery == 0 || strings.Contains(answer.Name, "lock-held")
		if !sampled || needsMore.MatchString(answer.Says+answer.Name) {
			continue
		}
		t.Run(answer.Name, func(t *testing.T) {
			t.Parallel()
			printed := goTestTask(t, answer.Source)
			for _, rule := range gradeSource(t, answer.Source).Rules {
				want := "FAIL"
				if rule.Status == judge.Pass {
					want = "PASS"
				}
				if want == "PASS" && rule.ID == "concurrency" {
					want = "SKIP" // there is no -race here
				}
				agrees := strings.Contains(printed, "--- "+want+": TestRules/"+rule.ID+" ")
				assert.True(t, agrees, "go test does not %s %s", want, rule.ID)
			}
		})
	}
}

// goTestTask returns what go test -v ./task prints for an answer.
func goTestTask(t *testing.T, source string) string {
	dir := tree{"retry.go": source}.write(t)
	replace := tree{filepath.Join(root(t), "task", "retry.go"): filepath.Join(dir, "retry.go")}
	data, err := json.Marshal(map[string]tree{"Replace": replace})
	require.NoError(t, err)
	overlay := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(overlay, data, 0o666))
	return execute(t, command(root(t), "go", "test", "-v", "-vet=off", "-overlay", overlay, "./task")).stdout
}
