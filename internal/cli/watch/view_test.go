package watch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

func failing(id string) *result.Result {
	r := &result.Result{Status: result.Failed, FixOrder: []string{id}}
	r.Add(result.Rule{ID: "success", Status: judge.Pass})
	r.Add(result.Rule{ID: id, Status: judge.Fail, Hint: "the first", Scenario: &evidence.Evidence{}})
	return r
}

func TestKeys(t *testing.T) {
	var screen strings.Builder
	quit := false
	view := &View{Quit: func() { quit = true }}
	view.UseKeys(&screen)
	after := func(act func()) string {
		screen.Reset()
		act()
		return screen.String()
	}
	press := func(key byte) string { return after(func() { view.Press(key) }) }
	hintsAfterSaving := func(id string) int { return strings.Count(after(func() { view.Show(failing(id)) }), "hint: ") }

	assert.Empty(t, press('h'), "there is no result yet")
	assert.Equal(t, 1, hintsAfterSaving("cap"))
	assert.Equal(t, 2, strings.Count(press('h'), "hint: "))
	assert.Equal(t, 2, hintsAfterSaving("cap"), "hints stay while the rule does")
	assert.Equal(t, 3, strings.Count(press('h'), "hint: "))
	assert.Contains(t, press('h'), "That was the last hint")
	assert.Equal(t, 1, hintsAfterSaving("jitter"))

	assert.Contains(t, press('l'), "✓ success")
	assert.NotContains(t, press('l'), "✓ success")

	assert.NotContains(t, press('r'), "Next")
	assert.Contains(t, press('r'), "Next")

	assert.False(t, quit)
	press('q')
	assert.True(t, quit)
}
