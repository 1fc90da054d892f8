package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
)

// A handIn is files, and the path among them that is given to grade.
type handIn struct {
	path  string
	files tree
}

func oneFile(name, text string) handIn { return handIn{name, tree{name: text}} }

func TestOrdinaryHandInsScore100(t *testing.T) {
	reference := corpus.Reference()
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(reference, "\n", "\r\n"))
		require.NoError(t, err)
		return text
	}
	renamed := func(name string) string { return strings.Replace(reference, "package retry", "package "+name, 1) }
	half := corpus.Edit("- rand.Float64()\n+ draw()").Source
	helper := "package retry\nimport \"math/rand/v2\"\nfunc draw() float64 { return rand.Float64() }"
	wrong := corpus.Wrong()[0].Source
	clone := tree{"go.mod": "module x", "task/retry.go": reference, "solution/retry.go": wrong, "grader/grader.go": "package grader", ".git/HEAD": ""}
	zipped := tree{"hw/week 3/retry.go": reference, "__MACOSX/hw/week 3/._retry.go": "\x00\x05", "hw/.DS_Store": ""}.zip(t)

	for name, in := range map[string]handIn{
		"BOM":                    oneFile("retry.go", "\uFEFF"+reference),
		"CRLF":                   oneFile("retry.go", strings.ReplaceAll(reference, "\n", "\r\n")),
		"CR":                     oneFile("retry.go", strings.ReplaceAll(reference, "\n", "\r")),
		"UTF-16 LE":              oneFile("retry.go", utf16(unicode.LittleEndian)),
		"UTF-16 BE":              oneFile("retry.go", utf16(unicode.BigEndian)),
		"Latin-1 comment":        oneFile("retry.go", "// r\xe9essayer\n"+reference),
		"another package":        oneFile("retry.go", renamed("kata_test")),
		"package main":           oneFile("main.go", renamed("main")+"\nfunc main() { panic(1) }"),
		"no extension":           oneFile("answer", reference),
		"build tags":             oneFile("retry.go", "//go:build ignore && go1.99\n// +build ignore\n\n"+reference),
		"browser's copy":         {".", tree{"retry (1).go": reference, "retry_test (1).go": "package retry\nimport \"testing\""}},
		".go.txt":                {".", tree{"retry.go.txt": reference}},
		"only a text file":       {".", tree{"answer.txt": reference, "notes.txt": "func Do is in the other file"}},
		"platform's suffix":      {".", tree{"retry_windows.go": reference}},
		"Cyrillic":               {".", tree{"моё решение.GO": reference}},
		"several files":          {".", tree{"retry.go": half, "draw.go": helper}},
		"helper with a tag":      {".", tree{"retry.go": half, "draw_plan9.go": "//go:build never\n\n" + helper}},
		"ignored draft":          {".", tree{"retry.go": reference, "old.go": "//go:build ignore\n\n" + wrong}},
		"demo beside it":         {".", tree{"retry.go": reference, "demo.go": "package main\nimport \"os/exec\"\nfunc main() { exec.Command(\"x\") }"}},
		"clutter":                {".", tree{"retry.go": reference, ".#retry.go": wrong, "retry.go~": wrong, ".retry.go.swp": "\x00", "#retry.go#": wrong}},
		"its own module":         {".", tree{"retry.go": reference, "retry_test.go": "not Go", "go.mod": "module x\ngo 1.99", "go.work": "go 1.99\nuse ./gone"}},
		"clone":                  {".", clone},
		"clone in a folder":      {".", clone.under("kata-main")},
		"clone in a zip":         oneFile("kata.zip", clone.under("kata-main").zip(t)),
		"zip":                    oneFile("hw.zip", zipped),
		"zip in a zip":           oneFile("hw.zip", tree{"inner.zip": zipped}.zip(t)),
		"zip in a folder":        {".", tree{"hw.zip": zipped, "report.pdf": "%PDF-"}},
		"zip from Windows":       oneFile("hw.zip", tree{`hw\task\retry.go`: reference, `hw\solution\retry.go`: wrong}.zip(t)),
		"zip that points upward": oneFile("hw.zip", tree{"../../retry.go": reference}.zip(t)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := verdict(t, command(in.files.write(t), "grade", in.path))
			assert.Equal(t, 100, r.Score, "%+v", r.Problems)
		})
	}
}

func TestUnusableHandInsNameTheCause(t *testing.T) {
	reference := corpus.Reference()
	another := corpus.Wrong()[0].Source
	crowd, nested := tree{}, tree{"retry.go": reference}.zip(t)
	for i := range 20_001 {
		crowd[fmt.Sprint(i)] = ""
	}
	for range 3 {
		nested = tree{"inner.zip": nested}.zip(t)
	}
	for cause, in := range map[string]handIn{
		"a.go and b.go both define Do":         {".", tree{"a.go": reference, "b.go": another}},
		"one/retry.go and two/retry.go both":   {".", tree{"one/retry.go": reference, "two/retry.go": another}},
		"the hand-in is empty":                 {".", tree{}},
		"no Go source, only report.pdf":        {".", tree{"report.pdf": "%PDF-1.7"}},
		"retry.go is a PDF":                    oneFile("retry.go", "%PDF-1.7"),
		"an office document":                   oneFile("retry.docx", tree{"word/document.xml": ""}.zip(t)),
		"the file is empty":                    oneFile("retry.go", ""),
		"save it as UTF-8":                     oneFile("retry.go", "p\x00a\x00c\x00"),
		"the zip is damaged":                   oneFile("hw.zip", tree{"retry.go": reference}.zip(t)[:200]),
		"no Go source in the task folder":      {".", tree{"task/README.md": "", "solution/retry.go": reference}},
		"in the task folder":                   {".", tree{"grader/grader.go": "package grader", "solution/retry.go": reference}},
		"assembly is not allowed":              {".", tree{"retry.go": reference, "fast_amd64.s": ""}},
		"the source is larger than 1 MB":       oneFile("bomb.zip", tree{"retry.go": strings.Repeat(" ", 100<<20)}.zip(t)),
		"more than 20000 files and folders":    oneFile("hw.zip", crowd.zip(t)),
		"archives are nested more than 3 deep": oneFile("hw.zip", nested),
		"nested more than 24 deep":             {".", tree{strings.Repeat("d/", 30) + "retry.go": reference}},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			r := verdict(t, command(in.files.write(t), "grade", in.path))
			assert.Contains(t, []result.Status{result.Refused, result.BuildFailed}, r.Status)
			assert.Contains(t, r.Problems[0].Message, cause)
		})
	}
}

func TestLinksNeverLeadOutside(t *testing.T) {
	t.Parallel()
	dir := tree{"elsewhere/retry.go": corpus.Reference(), "file/": "", "folder/": "", "inside/answer.txt": corpus.Reference()}.write(t)
	for link, target := range map[string]string{
		"file/retry.go": "../elsewhere/retry.go", "folder/task": filepath.Join(dir, "elsewhere"), "inside/retry.go": "answer.txt",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system cannot make links:", err)
		}
	}
	assert.Contains(t, verdict(t, command(dir, "grade", "file")).Problems[0].Message, "retry.go is a link")
	assert.Contains(t, verdict(t, command(dir, "grade", "folder")).Problems[0].Message, "no Go source")
	assert.Equal(t, 100, verdict(t, command(dir, "grade", "inside")).Score)
}
