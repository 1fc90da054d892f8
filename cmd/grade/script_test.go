package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

// TestTranscripts runs testdata/script. Beside testscript's own commands there are:
//
//	answer FILE NAME   write an answer: reference, one from wrong/, or the edit in a file
//	exits CODE ARGS    run grade, and check its exit code
//	watch ARGS         start grade watch
//	report             wait for its next report, as stdout
func TestTranscripts(t *testing.T) {
	t.Parallel()
	sources := map[string]string{"reference": corpus.Reference()}
	for _, answer := range corpus.Wrong() {
		sources[answer.Name] = answer.Source
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	settings := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN"}
	values := strings.Split(succeed(t, command("", "go", append([]string{"env"}, settings...)...)), "\n")

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, name := range settings {
				env.Setenv(name, values[i])
			}
			env.Setenv("GRADE_CACHE", cache+"/retrykata")
			env.Values[watchKey{}] = &watching{env: env}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"answer": func(ts *testscript.TestScript, _ bool, args []string) {
				source, known := sources[args[1]]
				if !known {
					source = corpus.Edit(ts.ReadFile(args[1])).Source
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(source), 0o666))
			},
			"exits":  exits,
			"watch":  startWatch,
			"report": nextReport,
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("grade", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

type watchKey struct{}

type watching struct {
	env    *testscript.Env
	output *bufio.Scanner
}

func startWatch(ts *testscript.TestScript, _ bool, args []string) {
	w := ts.Value(watchKey{}).(*watching)
	cmd := exec.Command("grade", append([]string{"watch"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = w.env.Vars
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	w.output = bufio.NewScanner(stdout)
	ts.Defer(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// awaitReport returns what watch prints before it waits again.
func awaitReport(output *bufio.Scanner) (report string) {
	for output.Scan() && !strings.HasPrefix(output.Text(), "Watching") {
		report += output.Text() + "\n"
	}
	return report
}

func nextReport(ts *testscript.TestScript, _ bool, _ []string) {
	_, err := ts.Stdout().Write([]byte(awaitReport(ts.Value(watchKey{}).(*watching).output)))
	ts.Check(err)
}
