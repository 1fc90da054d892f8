package submission

import (
	"fmt"
	"html"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	head   = "package retry\n\nimport \"errors\"\n\ntype Policy struct{}\n\n"
	answer = head + "func Do(p Policy, fn func() error) error {\n\tif 1 < 2 {\n\t\treturn fn()\n\t}\n" +
		"\treturn errors.New(\"no\")\n}\n"
	another = answer + "\nvar edition = 2\n"
	stub    = head + "func Do(p Policy, fn func() error) error { return errors.New(\"TODO: write Do\") }\n"
	begun   = head + "func Do(p Policy, fn func() error) error { fn(); return errors.New(\"TODO: write Do\") }\n"
	needy   = "package retry\nfunc Do(p Policy) { helper() }\n"
	helper  = "package retry\ntype Policy struct{}\nfunc helper() {}\n"
)

// A tree is files by path. A folder named as an archive stands for one.
type tree map[string]string

func (tr tree) find() (*Submission, error) {
	files := fstest.MapFS{}
	for name, text := range tr {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Answer.Find(files)
}

func namesOf(s *Submission) (graded, passedOver string) {
	var names []string
	for _, file := range s.Files {
		names = append(names, file.Name)
	}
	graded = strings.Join(names, " ")
	names = nil
	for _, file := range s.PassedOver {
		names = append(names, file.File)
	}
	return graded, strings.Join(names, " ")
}

func TestWhatHoldsNoAnswerNeverDisplacesOne(t *testing.T) {
	large := "package data\n//" + strings.Repeat("x", 2<<20)
	for name, text := range map[string]string{
		"stub.go":           stub,
		"task/retry.go":     stub,
		"retry_old.go":      another,
		"retryOld.go":       another,
		"retry - Copy.go":   another,
		"backup/retry.go":   another,
		"retry_windows.go":  another,
		"same.go":           strings.ReplaceAll(answer, "\n", "\r\n"),
		"main.go":           "package retry\ntype Policy struct{}\nfunc main() {}",
		"scratch/main.go":   "package main\ntype Policy struct{}\nfunc Do() {}",
		"notes.go":          "remember the cap",
		"unfinished.go":     "package retry\nfunc later( {",
		"unneeded.go":       "package retry\nimport \"os/exec\"\nvar cmd = exec.Command(\"x\")",
		"lab1/retry_all.go": "package lab1\nfunc Do() {}",
		"lab1/data.go":      large,
		"data.go":           large,
		"scan.go":           "%PDF-1.7",
	} {
		s, err := tree{"work.go": answer, name: text}.find()
		require.NoError(t, err, name)
		graded, passedOver := namesOf(s)
		if name == "same.go" {
			graded, passedOver = passedOver, graded // either will do, and the first by name is taken
		}
		assert.Equal(t, "work.go", graded, name)
		assert.Equal(t, name, passedOver)
		assert.Empty(t, s.Doubt, name)
	}
}

func TestWhichFilesAreGraded(t *testing.T) {
	for want, files := range map[string]tree{
		"retry.txt":             {"retry.txt": answer, "retry.go": stub},
		"b.zip/retry.go":        {"retry.go": stub, "a.zip/shot.png": "\x89PNG", "b.zip/retry.go": answer},
		"hw/retry.go":           {"only.zip/hw/retry.go": answer},
		"begun.go":              {"retry.go": stub, "begun.go": begun},
		"retry_old.go":          {"retry.go": stub, "retry_old.go": answer},
		"golden/retry.go":       {"golden/retry.go": answer, "old/retry.go": another},
		"task/retry.go":         {"task/retry.go": stub, "solution/retry.go": answer, "grader/x/retry.go": answer},
		"retry.go util.go":      {"retry.go": needy, "main.go": helper + "func main() {}", "util.go": helper},
		"retry.go z.go":         {"retry.go": needy, "helper_old.go": helper, "z.go": helper},
		"retry.go init.go":      {"retry.go": answer, "init.go": "package retry\nfunc init() {}"},
		"retry.go blank.go":     {"retry.go": answer, "blank.go": "package retry\nimport _ \"net\""},
		"retry.go set.go":       {"retry.go": answer, "set.go": "package retry\nvar _ = set()\nfunc set() int"},
		"retry.go methods.go":   {"retry.go": answer, "methods.go": "package retry\nfunc (Policy) String() string"},
		"retry.go":              {"retry.go": answer, "README.md": "```go\n" + another + "```", "text.html": another},
		"a/b/c/d/e/solution.go": {"a/b/c/d/e/solution.go": answer, "a/solution_test.go": another},
	} {
		s, err := files.find()
		require.NoError(t, err, want)
		graded, _ := namesOf(s)
		assert.Equal(t, want, graded)
	}
}

func TestOtherWorkDoesNotUseUpTheSearch(t *testing.T) {
	files := tree{"z/retry.go": answer}
	large := strings.Repeat(" ", maxSource)
	for i := range maxSearch/maxSource + 1 {
		files[fmt.Sprint("lab/", i, ".go")] = large
	}
	s, err := files.find()
	require.NoError(t, err)
	assert.Equal(t, "z/retry.go", s.Files[0].Name)
}

func TestAGuessComesWithItsDoubt(t *testing.T) {
	for doubt, files := range map[string]tree{
		"retry.go was graded, but final.go holds":        {"retry.go": answer, "final.go": another},
		"retry.go was graded, but hw.zip/retry.go holds": {"retry.go": answer, "hw.zip/retry.go": another},
		"task/retry.go was graded, but retry.go holds":   {"task/retry.go": answer, "retry.go": another},
		"the work may be in answer.pdf":                  {"retry.go": stub, "answer.pdf": "%PDF-"},
		"the work may be in solution":                    {"task/retry.go": stub, "solution/retry.go": answer},
	} {
		s, err := files.find()
		require.NoError(t, err, doubt)
		assert.Contains(t, s.Doubt, doubt)
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for cause, files := range map[string]tree{
		"retry-1.go and retry.go both define Do": {"retry.go": answer, "retry-1.go": another},
		"a/retry.go and b/retry.go both":         {"a/retry.go": answer, "b/retry.go": another},
		"curly quotes":                           {"retry.go": strings.Replace(answer, `"errors"`, "“errors”", 1)},
		"expected":                               {"retry.go": head + "func Do(", "retry_old.go": answer},
		"larger than 1 MB":                       {"retry.go": answer + strings.Repeat(" ", 1<<20)},
		"brackets nested":                        {"retry.go": answer + strings.Repeat("(", maxNesting+1)},
		"10000 functions":                        {"retry.go": answer + strings.Repeat("func()", maxNesting)},
		"text.html has no package clause":        {"text.html": "<p>func Do() {}</p>"},
		"no Go source, only a.txt":               {"a.txt": "func Do is elsewhere"},
	} {
		_, err := files.find()
		var fault *Fault
		require.ErrorAs(t, err, &fault, cause)
		assert.Contains(t, fault.Error(), cause)
	}
}

func TestPastedAndTypedCodeIsRead(t *testing.T) {
	escaped := html.EscapeString(answer)
	indented := strings.ReplaceAll(escaped, "\t", "&nbsp; &nbsp; ")
	for name, text := range map[string]string{
		"fenced.go":       "```go\n" + answer + "```\n",
		"chat.txt":        "Here it is:\n\n~~~\n" + answer + "~~~\nRun it with\n```sh\ngo test\n```\n",
		"unclosed.go":     answer + "```",
		"spaces.go":       "\u200b" + strings.NewReplacer("\t", "\u00a0\u202f", " ", "\u00a0").Replace(answer),
		"text.html":       "<title>Kata</title><h1>Kata: A</h1><p>Hello!</p><pre><code>" + escaped + "</code></pre>Bye",
		"a_1_text.html":   "<p>" + strings.ReplaceAll(indented, "\n", "</p>\n<p>") + "</p>",
		"onlinetext.html": "<p>```go<br>" + strings.ReplaceAll(indented, "\n", "<br />") + "```</p>",
	} {
		alone, err := Read(name, strings.NewReader(text))
		require.NoError(t, err, name)
		assert.Equal(t, strings.Fields(answer), strings.Fields(alone.Files[0].Text), name)
		found, err := tree{name: text, "retry.go": stub}.find()
		require.NoError(t, err, name)
		assert.Equal(t, alone.Hash, found.Hash, name)
	}
}

func TestLinesKeepTheirNumbersInsideAFence(t *testing.T) {
	s, err := Read("chat", strings.NewReader("Look:\n```go\npackage retry\nfunc Do() {}\n```"))
	require.NoError(t, err)
	do, _ := s.Declaration("Do")
	assert.Equal(t, 4, do.Line)
}
