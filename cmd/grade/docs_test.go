package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

func docPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(root(t), "docs", "*.md"))
	require.NoError(t, err)
	return append(pages, filepath.Join(root(t), "README.md"))
}

// TestCommandsInTheDocsRun runs each page's lines that start with grade, in
// order, beside the files that the pages speak of. Watching has its transcript.
func TestCommandsInTheDocsRun(t *testing.T) {
	skipUnlessSlow(t)
	answer := corpus.Reference()
	commandLine := regexp.MustCompile(`(?m)^[ -]*(?:run: )?(grade .*)$`)
	for _, page := range docPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := tree{
				"task/retry.go":            answer,
				"answer.go":                answer,
				"submissions.zip":          tree{"a_1_1_retry.go": answer}.zip(t),
				"late/b_LATE_2_2_retry.go": answer,
				"export.csv":               "Student,ID,Section,Retry kata (7)\nPoints Possible,,,20\nA,1,S,\nB,2,S,\n",
			}.write(t)
			for _, line := range commandLine.FindAllStringSubmatch(readFile(t, page), -1) {
				if strings.HasPrefix(line[1], "grade watch") {
					continue
				}
				cmd := command(dir, "sh", "-c", line[1])
				cmd.Stdin = strings.NewReader(answer)
				out := execute(t, cmd)
				assert.Contains(t, []int{0, 1}, out.code, "%s: %s", line[1], out.stderr)
			}
		})
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, page := range docPages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(readFile(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
	}
}

func TestEveryFlagIsInTheReference(t *testing.T) {
	reference := readFile(t, root(t), "docs", "command.md")
	for _, name := range []string{"", "watch", "replay", "explain", "start", "scorecard", "class", "gradescope"} {
		help := succeed(t, command("", "grade", strings.Fields(name+" --help")...))
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(help, -1) {
			assert.Contains(t, reference, flag, "grade "+name)
		}
	}
}
