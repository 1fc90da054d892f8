package screen

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
)

var refusals = map[string]string{
	`import "os"; var _ = os.ReadFile`:              "os.ReadFile is not allowed: it can reach files",
	`import quiet "os"; var _ = quiet.StartProcess`: "quiet.StartProcess is not allowed",
	`import . "os"`:                                     "dot import",
	`import "os"; var _ = os.Stdin`:                     "os.Stdin",
	`import _ "os/exec"`:                                "files or processes",
	`import _ "\x6fs/exec"`:                             "files or processes",
	`import "net"; var _ = net.Dial`:                    "network",
	`import "net/http"; var _ = http.Get`:               "network",
	`import "syscall"; var _ = syscall.Exec`:            "syscall.Exec",
	`import "unsafe"`:                                   "any memory",
	`import "reflect"; var _ = reflect.NewAt`:           "any memory",
	`var _ = value.UnsafePointer()`:                     "any memory",
	`import "runtime/debug"; var _ = debug.SetMaxStack`: "debug.SetMaxStack",
	`import "C"`:                                        "cgo",
	`func inAssembly()`:                                 "assembly",
	"\n//go:linkname now runtime.nanotime":              "go:linkname",
	"\n//go:embed secret\nvar secret string":            "go:embed",
	"\n//go:norace\nfunc f() {}":                        "go:norace",
	"\n//go:cgo_import_dynamic a b \"c.so\"":            "go:cgo_import_dynamic",
	`import "github.com/cenkalti/backoff/v5"`:           "write the retries yourself",
	`import "example.com/retrykata/solution"`:           "write the retries yourself",
	`import "example.com/retrykata/grader/probe"`:       "not allowed",
	`import "../os"`:                                    "not allowed",
	`import "testing"`:                                  "not among the packages",
	"\n//line elsewhere.go:900\nimport _ \"os/signal\"": "files or processes",
	`import (a "os"; a "reflect"); var _ = a.RemoveAll`: "imported twice",
}

func screen(t *testing.T, declarations string) error {
	s, err := submission.Read("retry.go", strings.NewReader("package retry\n"+declarations))
	require.NoError(t, err)
	return Check(s)
}

func TestRefusalGivesFileLineAndReason(t *testing.T) {
	for source, reason := range refusals {
		var fault *submission.Fault
		require.ErrorAs(t, screen(t, source), &fault, source)
		assert.True(t, fault.Refused)
		assert.Equal(t, "retry.go", fault.Problems[0].File)
		assert.Contains(t, []int{2, 3, 4}, fault.Problems[0].Line, source)
		assert.Contains(t, fault.Problems[0].Message, reason)
	}
}

func TestHarmlessThingsAreAllowed(t *testing.T) {
	assert.NoError(t, screen(t, `import ("os"; "net"; "net/http"; "reflect"; "syscall")
		import ("log/slog"; "crypto/rand"; "math/big"; "iter"; "runtime")
		var _ net.Error
		var _ = []any{os.Stderr, os.ErrDeadlineExceeded, http.StatusTooManyRequests}
		var _ = []any{reflect.ValueOf, syscall.ECONNRESET}
		// A comment may speak of go:linkname, or of os.ReadFile.
		var _ = "//go:embed and import \"unsafe\""
		//go:noinline
		func f() {}`))
}

func TestExitsOutsideMainAreFound(t *testing.T) {
	s := read(t, "func main() { os.Exit(0) }\nfunc Do() {\nlog.Fatalf(\"\")\nos.Exit(1)\n}")
	var lines []int
	for _, exit := range Exits(s) {
		lines = append(lines, exit.Line)
	}
	assert.Equal(t, []int{4, 5}, lines)
}

// FuzzScreen checks that no source crashes the reading or the screen, or gets an import past it.
func FuzzScreen(f *testing.F) {
	for source := range refusals {
		f.Add("package retry\n" + source)
	}
	f.Add("\xff\xfep\x00a\x00")
	f.Add("PK\x03\x04")
	f.Add("//go:build ignore\r\npackage main\r\nimport \"fmt\"\r\nfunc Do() { fmt.Println(); log.Fatal() }")
	f.Fuzz(func(t *testing.T, source string) {
		s, err := submission.Read("retry.go", strings.NewReader(source))
		if err != nil || Check(s) != nil {
			return
		}
		Exits(s)
		require.Subset(t, Packages(), Imports(s))
	})
}
