package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

// Each of these keeps a file true to its source. go test ./cmd/grade -update rewrites them.

func TestGeneratedTask(t *testing.T) {
	task, err := pack.Task(pack.Options{Assignment: assignment.Assignment{Round: assignment.Write}, InCheckout: true})
	require.NoError(t, err)
	for name, want := range task {
		path := filepath.Join(root(t), name)
		// Go files are the candidate's to change, so only CI insists on them.
		if filepath.Ext(name) != ".go" || *slow {
			golden(t, path, string(want))
		}
	}
}

func TestGeneratedRulesPage(t *testing.T) {
	var page strings.Builder
	for _, group := range rules.ByStage(rules.All()) {
		fmt.Fprintf(&page, "\n## %s, %d points\n\n", group.Stage, group.Points)
		page.WriteString("| rule | points | statement | why it matters |\n| --- | --- | --- | --- |\n")
		for _, rule := range group.Rules {
			fmt.Fprintf(&page, "| `%s` | %d | %s | %s |\n", rule.ID, rule.Points, rule.Statement, rule.Why)
		}
	}
	goldenPart(t, filepath.Join(root(t), "docs", "rules.md"), "rules", page.String())
}

func TestGeneratedListOfPackages(t *testing.T) {
	list := "`" + strings.Join(screen.Packages(), "` `") + "`\n"
	goldenPart(t, filepath.Join(root(t), "docs", "safety.md"), "packages", list)
}

func TestGeneratedReportInTheReadme(t *testing.T) {
	t.Parallel()
	for _, answer := range corpus.Wrong() {
		if answer.Name == "cap/ignored" {
			report := execute(t, command(tree{"task/retry.go": answer.Source}.write(t), "grade")).stdout
			goldenPart(t, filepath.Join(root(t), "README.md"), "report", "```text\n"+report+"```\n")
			return
		}
	}
	t.Fatal("the corpus has no cap/ignored")
}
