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
		if needsMore.MatchString(answer.Says+answer.Name) || i%*agreeEvery != 0 && !strings.Contains(answer.Name, "lock-held") {
			continue
		}
		t.Run(answer.Name, func(t *testing.T) {
			t.Parallel()
			dir := tree{"retry.go": answer.Source}.write(t)
			overlay, err := json.Marshal(map[string]tree{"Replace": {filepath.Join(root(t), "task", "retry.go"): filepath.Join(dir, "retry.go")}})
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o666))
			out := execute(t, command(root(t), "go", "test", "-v", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "./task"))
			for _, rule := range verdict(t, command(dir, "grade", "retry.go")).Rules {
				want := "FAIL"
				if rule.Status == judge.Pass {
					want = "PASS"
				}
				if want == "PASS" && rule.ID == "concurrency" {
					want = "SKIP" // there is no -race here
				}
				assert.True(t, strings.Contains(out.stdout, "--- "+want+": TestRules/"+rule.ID+" "), "go test does not %s %s", want, rule.ID)
			}
		})
	}
}
