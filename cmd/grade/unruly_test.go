package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
)

// reachesALimit holds for the answers that take seconds of CPU to do that.
func reachesALimit(answer corpus.Answer) bool {
	return regexp.MustCompile(`^(spins|polls|floods|slow)`).MatchString(answer.Name)
}

func TestUnruly(t *testing.T) {
	answers := corpus.Unruly()
	if !*slow {
		answers = slices.DeleteFunc(answers, reachesALimit)
	}
	gradeAll(t, "answers", answers, func(t *testing.T, answer corpus.Answer, r *result.Result) {
		require.Equal(t, result.Failed, r.Status, "%+v", r.Problems)
		if answer.Rule != "" {
			checkMessage(t, answer, r)
		}
		if answer.Line != "" {
			assert.Contains(t, fmt.Sprint(r.Rule(answer.Rule).Lines), answer.Line)
		}
		for _, id := range answer.Keeps {
			assert.Equal(t, judge.Pass, r.Rule(id).Status, "%s: %s", id, r.Rule(id).Message)
		}
		if strings.Contains(answer.Name, "exits") {
			assert.Zero(t, r.Score)
		}
		checkReportsAreTame(t, r)
	})
}

func endlessToCompile() string {
	edit := "= type t0 struct{ a, b int }\n"
	for i := range 60 { // each type is twice the one before
		edit += fmt.Sprintf("= type t%d = struct{ a, b *t%d }\n", i+1, i)
	}
	return corpus.Edit(edit + "= var Sink any = t60{}").Source
}

func TestSourceThatTakesTheCompilerForEver(t *testing.T) {
	skipUnlessSlow(t)
	t.Parallel()
	r := gradeSource(t, endlessToCompile())
	require.Equal(t, result.BuildFailed, r.Status)
	assert.Contains(t, r.Problems[0].Message, "building it took over")
}

func TestFileNamesStayText(t *testing.T) {
	t.Parallel()
	dir := tree{"a.zip": tree{"\x1b[31m\n::error::<b>.go": "package retry\nfunc Do( {"}.zip(t)}.write(t)
	r := verdict(t, command(dir, "grade", "a.zip"))
	assert.Equal(t, `\x1b[31m\n::error::<b>.go`, r.Problems[0].File)
	assert.Equal(t, 2, r.Problems[0].Line)
	assert.Equal(t, "func Do( {", r.Problems[0].Source)
	checkReportsAreTame(t, r)
}

func checkReportsAreTame(t *testing.T, r *result.Result) {
	for _, name := range report.Names() {
		format, err := report.Named(name)
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, format(&out, r))
		text := out.String()

		assert.Less(t, len(text), 200_000, name)
		assert.True(t, utf8.ValidString(text), name)
		assert.NotRegexp(t, `(?m)[\x00-\x08\x0b-\x1f\x7f\x{202e}]|^\s*::|##\[`, text, name)
		switch name {
		case "text":
			for line := range strings.Lines(text) {
				assert.LessOrEqual(t, uniseg.StringWidth(line), 80, line)
			}
		case "junit":
			require.NoError(t, xml.Unmarshal([]byte(text), new(struct{})))
		case "json", "gradescope":
			assert.True(t, json.Valid([]byte(text)), name)
		}
	}
}
