package screen

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatTestsMayNotUse(t *testing.T) {
	for source, reason := range map[string]string{
		`import "os"; var _ = os.ReadFile`:                  "os.ReadFile is not allowed",
		`import "github.com/cenkalti/backoff/v5"`:           "tests may use the standard library, clock, goleak",
		`import "go/ast"`:                                   "not among the packages that tests may use",
		`import "runtime/pprof"`:                            "who is answering",
		`import "runtime"; var _ = runtime.CallersFrames`:   "who is answering",
		`import rt "runtime"; var _ = rt.GoroutineProfile`:  "who is answering",
		`import "runtime"; var _ = runtime.MemProfileRate`:  "who is answering",
		`import . "runtime"`:                                "dot import",
		`import "testing"; var _ = testing.RunTests`:        "the grader runs the tests",
		`import retry "example.com/retrykata/task"`:         "cannot import itself",
		`var _ = t.TempDir()`:                               "files or processes",
		`var _ = suite.Require().NoFileExistsf("name", "")`: "files or processes",
		`var _graderPick int`:                               "are the grader's",
	} {
		assert.ErrorContains(t, CheckTests(read(t, source)), reason, source)
	}
}

func TestWhatTestsMayUse(t *testing.T) {
	s := read(t, `import ("runtime"; "testing"; "testing/synctest"; "github.com/stretchr/testify/assert")
		func TestIt(t *testing.T) { t.Run("", nil); runtime.NumGoroutine() }`)
	assert.NoError(t, CheckTests(s))
	assert.Subset(t, TestPackages(), Imports(s))
	assert.Error(t, Check(s), "an answer may not")
}
