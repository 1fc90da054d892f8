package pack

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/rounds/assignment"
)

func writing(stage rules.Stage, ids ...string) Options {
	return Options{Assignment: assignment.Assignment{Round: assignment.Write, Stage: stage, Rules: ids}}
}

func testingOf(id string) Options {
	return Options{Assignment: assignment.Assignment{Round: assignment.Test, Rules: []string{id}}}
}

func fixing() Options {
	handout := &assignment.Handout{
		Source:  "package retry // as handed out",
		Rules:   []string{"success", "cap"},
		Tickets: []assignment.Ticket{{Rule: "cap", Text: "It hammers."}},
	}
	return Options{
		Assignment: assignment.Assignment{Round: assignment.Fix, Handout: handout},
		TicketTest: "assert.Empty(t, pausesOf(t, policy(), 0))",
	}
}

func TestWhatAFileHasAndLacks(t *testing.T) {
	for name, test := range map[string]struct {
		options    Options
		file       string
		has, lacks string
	}{
		"the core's statement": {writing(rules.Core), readmeFile, "go install", "MaxDelay|[Jj]itter|OnRetry|cancel"},
		"the core's stub":      {writing(rules.Core), stubFile, "Multiplier", "MaxDelay|Jitter|OnRetry"},
		"the core's examples":  {writing(rules.Core), exampleFile, "TestFirstExample", "TestCancel"},
		"production's rules":   {writing(rules.Production), readmeFile, "`jitter`", "OnRetry"},
		"production's stub":    {writing(rules.Production), stubFile, "Jitter", "OnRetry"},
		"an added rule":        {writing(rules.Core, "cap"), readmeFile, "`cap`", "`jitter`"},
		"its field":            {writing(rules.Core, "cap"), stubFile, "MaxDelay", "OnRetry"},
		"points for tests":     {testingOf("attempts"), readmeFile, "(?s)`attempts` . 6 .*`cap` .  ", "`cap` . 6"},
		"the stub to test":     {testingOf("attempts"), stubFile, "OnRetry", "return fn"},
		"tickets":              {fixing(), readmeFile, "(?s)1. It hammers.*`success` . 5", "` . 0 "},
		"the code to fix":      {fixing(), stubFile, "as handed out", "TODO"},
		"a ticket's imports":   {fixing(), exampleFile, "testify/assert", "testify/require"},
	} {
		task, err := Task(test.options)
		require.NoError(t, err, name)
		assert.Regexp(t, test.has, string(task[test.file]), name)
		assert.NotRegexp(t, test.lacks, string(task[test.file]), name)
	}
}

// A class tells by this that a student has added no test.
func TestTheExampleSuiteIsHandedOutAsItIs(t *testing.T) {
	task, err := Task(testingOf("attempts"))
	require.NoError(t, err)
	assert.Equal(t, ExampleSuite, string(task[suiteFile]))
}

func TestAnInterviewPackLeavesThreeThingsToBeAsked(t *testing.T) {
	options := writing(rules.Core)
	options.Interview = true
	dir := filepath.Join(t.TempDir(), "kata")
	require.NoError(t, Write(dir, options))

	written := files.Set{}
	require.NoError(t, written.AddSource(os.DirFS(dir), "."))
	var err error
	written[exampleFile], err = os.ReadFile(filepath.Join(dir, exampleFile)) // AddSource leaves tests out
	require.NoError(t, err)

	want := []string{"go.mod", "go.sum", assignment.FileName, readmeFile, stubFile, exampleFile}
	assert.ElementsMatch(t, want, slices.Collect(maps.Keys(written)))
	const told = `(?i)jitter|\bcap(s|ped)?\b|MaxDelay|OnRetry|last (error|failure)|returns the error|ErrorIs`
	for name, text := range written {
		assert.NotRegexp(t, told, string(text), name)
	}

	pack, err := assignment.Open(dir)
	require.NoError(t, err)
	assert.Equal(t, options.Assignment, pack.Assignment)
	assert.ErrorContains(t, Write(dir, options), "is not empty")
}
