package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/result"
)

// checkout returns the main module's files, as git knows them.
func checkout(t *testing.T) tree {
	all := tree{}
	listed := succeed(t, command(root(t), "git", "ls-files", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSpace(listed), "\n") {
		nested := strings.HasPrefix(name, "docs/libraries/") || strings.HasPrefix(name, "cmd/grade/browser/")
		if !nested {
			all[name] = readFile(t, root(t), name)
		}
	}
	return all
}

func goEnv(t testing.TB, name string) string {
	return strings.TrimSpace(succeed(t, command("", "go", "env", name)))
}

func TestInstalledFromAClone(t *testing.T) {
	skipUnlessSlow(t)
	origin := checkout(t).write(t)
	clone := filepath.Join(t.TempDir(), "clone")
	for _, args := range [][]string{
		{"init", "-q"},
		{"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "All"},
		{"clone", "-q", "file://" + origin, clone},
	} {
		succeed(t, command(origin, "git", args...))
	}

	// A candidate's half-written file does not break the command.
	require.NoError(t, os.WriteFile(filepath.Join(clone, "task", "retry.go"), []byte("package retry\nfunc Do("), 0o666))
	assert.Equal(t, result.BuildFailed, verdict(t, command(clone, "go", "run", "./cmd/grade")).Status)

	bin := t.TempDir()
	succeed(t, withEnv(command(clone, "go", "install", "./cmd/grade"), "GOBIN="+bin))
	require.NoError(t, os.RemoveAll(clone))
	require.NoError(t, os.RemoveAll(origin))
	checkInstalled(t, filepath.Join(bin, "grade"))
}

func TestInstalledAsAVersionedModule(t *testing.T) {
	skipUnlessSlow(t)
	const version = "v1.2.3"
	source := checkout(t)
	proxy := tree{
		"list":            version,
		version + ".info": `{"Version": "` + version + `"}`,
		version + ".mod":  source["go.mod"],
		version + ".zip":  source.under(gomod.Path + "@" + version).zip(t),
	}.under(gomod.Path + "/@v").write(t)
	downloads := filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download")
	proxies := "file://" + proxy + ",file://" + downloads + "," + goEnv(t, "GOPROXY")

	bin := t.TempDir()
	modules := t.TempDir()
	install := command(bin, "go", "install", "-trimpath", gomod.Path+"/cmd/grade@"+version)
	succeed(t, withEnv(install,
		"GOBIN="+bin, "GOMODCACHE="+modules, "GOPROXY="+proxies, "GONOSUMDB=*", "GOFLAGS=-modcacherw"))
	require.NoError(t, os.RemoveAll(modules))
	assert.Contains(t, succeed(t, command(bin, "./grade", "--version")), version)
	checkInstalled(t, filepath.Join(bin, "grade"))
}

// An installation is a command with a cache of its own, in a folder and with settings that would break go build.
type installation struct {
	*testing.T
	grade, dir, cache string
}

func (in installation) run(args ...string) *exec.Cmd {
	return withEnv(command(in.dir, in.grade, args...),
		"GRADE_CACHE="+in.cache, "TMPDIR="+filepath.Join(in.dir, "tmp"), "GOWORK="+filepath.Join(in.dir, "go.work"),
		"GOFLAGS=-mod=vendor -gcflags=all=-N -tags=broken", "GOOS=plan9")
}

// offline has no module cache either.
func (in installation) offline(args ...string) *exec.Cmd {
	return withEnv(in.run(args...), "GOPROXY=off", "GOMODCACHE="+in.TempDir())
}

func checkInstalled(t *testing.T, grade string) {
	dir := tree{
		"go.mod":     "module enclosing\ngo 1.99\nreplace github.com/benbjohnson/clock => ./gone",
		"go.work":    "go 1.99\nuse ./gone",
		"tmp/":       "",
		"class/a.go": corpus.Reference(),
		"class/b.go": corpus.Edit("= var _ = strings.Clone(fmt.Sprint(slog.LevelWarn))").Source,
	}.write(t)
	in := installation{T: t, grade: grade, dir: dir, cache: t.TempDir()}
	in.checkFirstRuns()
	in.checkWriteRound()
	in.checkTestRound()
	in.checkFixRound()
}

func (in installation) checkFirstRuns() {
	var atOnce sync.WaitGroup
	var outcomes [2]outcome
	for i := range outcomes {
		atOnce.Go(func() { outcomes[i] = execute(in, in.run("class/a.go")) })
	}
	atOnce.Wait()
	assert.Contains(in, outcomes[0].stderr+outcomes[1].stderr, "first run: compiling")
	for _, out := range outcomes {
		assert.Contains(in, out.stdout, "100/100", out.stderr)
	}
}

// checkWriteRound is offline, even for a package that has not been compiled yet.
func (in installation) checkWriteRound() {
	assert.Contains(in, succeed(in, in.offline("class", "class", "--out", "out")), "2 graded")
	assert.Equal(in, "100", gradebook(in, filepath.Join(in.dir, "out"))[1]["score"])
	succeed(in, in.offline("start", "kata"))
	assert.Equal(in, result.NotStarted, verdict(in, in.offline("kata")).Status)
	assert.Equal(in, corpus.Reference(), succeed(in, in.offline("explain", "--reference")))
	assert.Contains(in, succeed(in, in.offline("scorecard", "class/a.go")), "50 of 50")
	succeed(in, in.offline("gradescope", "--out", "autograder.zip"))
	assert.Contains(in, succeed(in, in.offline("__complete", "--format", "")), "junit")

	// Grading adds nothing to the build cache.
	untouched := in.TempDir()
	succeed(in, withEnv(in.offline("class", "class", "--out", "again"), "GOCACHE="+untouched))
	left, err := os.ReadDir(untouched)
	require.NoError(in, err)
	assert.Empty(in, left)
}

func (in installation) checkTestRound() {
	succeed(in, in.offline("start", "tests", "--round", "test"))
	assert.Equal(in, result.Failed, verdict(in, in.run("tests")).Status)
	in.replace("tests/task/retry_test.go", retrykata.ModelSuite)
	checkFullMarks(in, verdict(in, in.offline("tests")))
}

func (in installation) checkFixRound() {
	succeed(in, in.offline("start", "bugs", "--round", "fix", "--seed", "1"))
	assert.Zero(in, verdict(in, in.offline("bugs")).Score)
	in.replace("bugs/task/retry.go", corpus.Reference())
	assert.Equal(in, result.Passed, verdict(in, in.offline("bugs")).Status)
}

func (in installation) replace(name, text string) {
	path := filepath.Join(in.dir, name)
	require.FileExists(in, path)
	require.NoError(in, os.WriteFile(path, []byte(text), 0o666))
}
