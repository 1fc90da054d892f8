package class

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// Answers for a fakeGrader.
const (
	right  = "package retry\nfunc Do() {}\n"
	wrong  = "package retry\nfunc Do() {} // fails defaults\n"
	broken = "package retry\nfunc Do("

	published = "package retry\nfunc Do() { println() }\n"
)

// A fakeGrader builds nothing. An answer fails the rules that it says it fails.
type fakeGrader struct {
	round   assignment.Round
	handout string // in the fix round
	rules   []rules.Rule

	before func(source string) error // is called for each answer that would be built
	built  atomic.Int32
}

func newFakeGrader() *fakeGrader {
	selected, _ := rules.Select("", []string{"success", "defaults"})
	return &fakeGrader{round: assignment.Write, rules: selected, before: func(string) error { return nil }}
}

func (g *fakeGrader) Rules() []rules.Rule { return g.rules }
func (g *fakeGrader) Published() string   { return published }

func (g *fakeGrader) Wants() submission.Kind {
	if g.round == assignment.Test {
		return submission.Tests
	}
	return submission.Answer
}

func (g *fakeGrader) Blank() *result.Result {
	r := &result.Result{Schema: result.Schema, Round: g.round}
	if g.round == assignment.Fix {
		r.Fix = &result.Fix{Handout: g.handout}
	}
	return r
}

func (g *fakeGrader) Grade(_ context.Context, _ string, load grading.Loader) (*result.Result, error) {
	s, err := load()
	fault, isFault := errors.AsType[*submission.Fault](err)
	if isFault {
		return g.reject(fault), nil
	}
	if err != nil {
		return nil, err
	}
	g.built.Add(1)
	if err := g.before(s.Files[0].Text); err != nil {
		return nil, err
	}
	return g.judge(s.Files[0]), nil
}

func (g *fakeGrader) reject(fault *submission.Fault) *result.Result {
	r := g.Blank()
	r.Problems = fault.Problems
	r.Status = result.BuildFailed
	if fault.Refused {
		r.Status = result.Refused
	}
	for _, rule := range g.rules {
		r.Add(result.Rule{ID: rule.ID, Stage: rule.Stage, Status: judge.Blocked, MaxPoints: rule.Points})
	}
	return r
}

func (g *fakeGrader) judge(file *submission.File) *result.Result {
	r := g.Blank()
	r.Status = result.Passed
	r.Sources = []result.Source{result.SourceOf(file)}
	for _, rule := range g.rules {
		mark := result.Rule{ID: rule.ID, Stage: rule.Stage, MaxPoints: rule.Points}
		if strings.Contains(file.Text, "// fails "+rule.ID+"\n") {
			fail(&mark, file)
			r.Status = result.Failed
			r.FixOrder = append(r.FixOrder, rule.ID)
		} else {
			mark.Status = judge.Pass
			mark.Points = rule.Points
		}
		r.Add(mark)
	}
	return r
}

// fail gives a mark as many lines and steps as a real one can have, but no more than the file has lines.
func fail(mark *result.Rule, file *submission.File) {
	mark.Status = judge.Fail
	mark.Message = "it went wrong"
	mark.Replay = &result.Replay{Failed: true}
	for n := range min(result.MaxSteps, strings.Count(file.Text, "\n")) {
		line := file.AtLine(n+1, fmt.Sprintf("see also %s:1", file.Name))
		step := result.Step{Time: "0s", File: line.File, Line: line.Line, Source: line.Source, Note: "it ran"}
		mark.Replay.Steps = append(mark.Replay.Steps, step)
		if n < result.MaxLines {
			mark.Lines = append(mark.Lines, line)
		}
	}
}

// A tree is files' contents by path. A path that ends in a slash is an empty folder.
type tree map[string]string

func (tr tree) write(t testing.TB) string {
	dir := t.TempDir()
	for name, text := range tr {
		path := filepath.Join(dir, name)
		if strings.HasSuffix(name, "/") {
			require.NoError(t, os.MkdirAll(path, 0o777))
		} else {
			require.NoError(t, files.Replace(path, []byte(text)))
		}
	}
	return dir
}

func (tr tree) zip(t testing.TB) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range tr {
		file, err := archive.Create(name)
		require.NoError(t, err)
		_, err = file.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.String()
}

// add puts another tree's files into this one, each with a prefix.
func (tr tree) add(prefix string, other tree) {
	for name, text := range other {
		tr[prefix+name] = text
	}
}

// A teacher has a marks folder, and runs jobs on it.
type teacher struct {
	testing.TB
	dir    string
	grader *fakeGrader
	book   *gradebook.Book
}

func newTeacher(t testing.TB) *teacher {
	return &teacher{TB: t, dir: t.TempDir(), grader: newFakeGrader()}
}

// export gives the next runs a Canvas gradebook, from rows of name, id, section and mark.
func (t *teacher) export(rows string) {
	const head = "Student,ID,Section,Retry (7)\nPoints Possible,,,18\n"
	t.exportAll(head + rows)
}

func (t *teacher) exportAll(text string) {
	book, err := gradebook.Read(filepath.Join(tree{"export.csv": text}.write(t), "export.csv"), "")
	require.NoError(t, err)
	t.book = book
}

// try returns the summary of a run on the download at a path.
func (t *teacher) try(ctx context.Context, path string) (string, error) {
	list, err := roster.Open(path, roster.Options{})
	if err != nil {
		return "", err
	}
	defer list.Close()
	job := &Job{Grader: t.grader, Roster: list, Dir: t.dir, Book: t.book, Waiting: func() {}, Done: func() {}}
	outcome, err := job.Run(ctx)
	if err != nil {
		return "", err
	}
	return job.Summary(outcome), outcome.Err()
}

func (t *teacher) grade(download tree) string {
	t.Helper()
	summary, err := t.try(t.Context(), download.write(t))
	require.NoError(t, err)
	return summary
}

func (t *teacher) refuses(download tree, words string) {
	t.Helper()
	_, err := t.try(t.Context(), download.write(t))
	require.ErrorContains(t, err, words)
}

func (t *teacher) path(name string) string { return filepath.Join(t.dir, name) }

func (t *teacher) read(name string) string {
	data, err := os.ReadFile(t.path(name))
	require.NoError(t, err)
	return string(data)
}

func (t *teacher) rows() []overview.Cells { return overview.ParseCSV(t.read(gradesFile)) }

// columns returns some of each row's cells, with spaces between them.
func (t *teacher) columns(names ...string) (lines []string) {
	for _, row := range t.rows() {
		var cells []string
		for _, name := range names {
			cells = append(cells, row[name])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

// resultOf returns the JSON that goes with a row.
func (t *teacher) resultOf(row overview.Cells) string {
	return t.read(strings.TrimSuffix(row["feedback"], "html") + "json")
}
