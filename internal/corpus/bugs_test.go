package corpus

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
)

func TestThereAreBugsForEveryRule(t *testing.T) {
	bases := map[string]bool{}
	tested := map[string]bool{}
	for _, bug := range Bugs() {
		bases[bug.Base] = true
		tested[bug.Rule] = tested[bug.Rule] || bug.Test != ""
	}
	assert.GreaterOrEqual(t, len(Bugs()), 60)
	assert.GreaterOrEqual(t, len(bases), 4)
	for _, rule := range rules.All() {
		assert.True(t, tested[rule.ID], "no bug of %s can be a first ticket", rule.ID)
	}
}

func TestOnlyCodeGivesABugAway(t *testing.T) {
	importsAndComments := func(source string) (texts []string) {
		file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			texts = append(texts, spec.Path.Value)
		}
		for _, group := range file.Comments {
			texts = append(texts, group.Text())
		}
		return texts
	}
	for _, bug := range Bugs() {
		source, err := Plant(bug.Base, bug)
		require.NoError(t, err, bug.Name)
		assert.Equal(t, importsAndComments(rightAnswer(bug.Base)), importsAndComments(source), bug.Name)
		assert.NotRegexp(t, `\{\n\n|\n\n\t*\}`, source, "%s leaves a gap", bug.Name)
		assert.NotEmpty(t, bug.Ticket, bug.Name)
		assert.NotRegexp(t, `[a-z][A-Z]|\w\.\w+\(`, bug.Ticket, "%s speaks of code", bug.Name)
	}
}
