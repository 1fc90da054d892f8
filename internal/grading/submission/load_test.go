package submission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// write puts the tree in a new folder, and returns that.
func (tr tree) write(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range tr {
		file := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o777))
		require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	}
	return dir
}

func (tr tree) zip(t *testing.T) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range tr {
		header := &zip.FileHeader{Name: name}
		if text != "" {
			header.Method = zip.Deflate
		}
		file, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, err = file.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.String()
}

// under returns the tree moved into a folder.
func (tr tree) under(dir string) tree {
	moved := tree{}
	for name, text := range tr {
		moved[dir+"/"+name] = text
	}
	return moved
}

// A handIn is files, and the path among them that is loaded.
type handIn struct {
	path  string
	files tree
}

func oneFile(name, text string) handIn { return handIn{name, tree{name: text}} }
func folder(files tree) handIn         { return handIn{".", files} }

func (h handIn) load(t *testing.T) (*Submission, error) {
	return Load(filepath.Join(h.files.write(t), h.path))
}

func TestTextIsDecoded(t *testing.T) {
	crlf := strings.ReplaceAll(answer, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return text
	}
	for name, test := range map[string]struct{ saved, want string }{
		"BOM":             {"\uFEFF" + answer, answer},
		"CRLF":            {crlf, answer},
		"CR":              {strings.ReplaceAll(answer, "\n", "\r"), answer},
		"UTF-16 LE":       {utf16(unicode.LittleEndian), answer},
		"UTF-16 BE":       {utf16(unicode.BigEndian), answer},
		"Latin-1 comment": {"// r\xe9essayer\n" + answer, "// r\uFFFDessayer\n" + answer},
	} {
		s, err := Read("retry.go", strings.NewReader(test.saved))
		require.NoError(t, err, name)
		assert.Equal(t, test.want, s.Files[0].Text, name)
	}
}

func TestTheAnswerIsFoundInOrdinaryHandIns(t *testing.T) {
	const (
		tests = "package retry\nimport \"testing\""
		demo  = "package main\nimport \"os/exec\"\nfunc main() { exec.Command(\"x\") }"
	)
	clone := tree{
		"go.mod": "module x", ".git/HEAD": "", "grader/grader.go": "package grader",
		"task/retry.go": answer, "solution/retry.go": another,
	}
	clutter := tree{
		"retry.go": answer, ".#retry.go": another, "retry.go~": another, ".retry.go.swp": "\x00", "#retry.go#": another,
	}
	module := tree{"retry.go": answer, "retry_test.go": "not Go", "go.mod": "module x", "go.work": "use ./gone"}
	zipped := tree{"hw/week 3/retry.go": answer, "__MACOSX/hw/week 3/._retry.go": "\x00\x05", "hw/.DS_Store": ""}.zip(t)
	fromWindows := tree{`hw\task\retry.go`: answer, `hw\solution\retry.go`: another}.zip(t)

	for name, in := range map[string]handIn{
		"no extension":           oneFile("answer", answer),
		"browser's copy":         folder(tree{"retry (1).go": answer, "retry_test (1).go": tests}),
		".go.txt":                folder(tree{"retry.go.txt": answer}),
		"only a text file":       folder(tree{"answer.txt": answer, "notes.txt": "func Do is in the other file"}),
		"platform's suffix":      folder(tree{"retry_windows.go": answer}),
		"Cyrillic":               folder(tree{"моё решение.GO": answer}),
		"ignored by go build":    folder(tree{"retry.go": answer, "retry2.go": "//go:build ignore\n\n" + another}),
		"demo beside it":         folder(tree{"retry.go": answer, "demo.go": demo}),
		"clutter":                folder(clutter),
		"its own module":         folder(module),
		"clone":                  folder(clone),
		"clone in a folder":      folder(clone.under("kata-main")),
		"clone in a zip":         oneFile("kata.zip", clone.under("kata-main").zip(t)),
		"zip":                    oneFile("hw.zip", zipped),
		"zip in a zip":           oneFile("hw.zip", tree{"inner.zip": zipped}.zip(t)),
		"zip in a folder":        folder(tree{"hw.zip": zipped, "report.pdf": "%PDF-"}),
		"zip from Windows":       oneFile("hw.zip", fromWindows),
		"zip that points upward": oneFile("hw.zip", tree{"../../retry.go": answer}.zip(t)),
	} {
		s, err := in.load(t)
		require.NoError(t, err, name)
		require.Len(t, s.Files, 1, name)
		assert.Equal(t, answer, s.Files[0].Text, name)
	}
}

func TestAnArchiveIsReadFromAStream(t *testing.T) {
	s, err := Read("stdin", strings.NewReader(tree{"hw/retry.go": needy, "hw/util.go": helper}.zip(t)))
	require.NoError(t, err)
	graded, _ := namesOf(s)
	assert.Equal(t, "hw/retry.go hw/util.go", graded)
}

func TestUnusableHandInsNameTheCause(t *testing.T) {
	crowd := tree{}
	for i := range 20_001 {
		crowd[fmt.Sprint(i)] = ""
	}
	nested := tree{"retry.go": answer}.zip(t)
	for range 3 {
		nested = tree{"inner.zip": nested}.zip(t)
	}
	bomb := tree{"retry.go": strings.Repeat(" ", 8*maxSource)}.zip(t)

	for cause, in := range map[string]handIn{
		"a.go and b.go both define Do":    folder(tree{"a.go": answer, "b.go": another}),
		"the hand-in is empty":            folder(tree{}),
		"no Go source, only report.pdf":   folder(tree{"report.pdf": "%PDF-1.7"}),
		"retry.go is a PDF":               oneFile("retry.go", "%PDF-1.7"),
		"an office document":              oneFile("retry.docx", tree{"word/document.xml": ""}.zip(t)),
		"the file is empty":               oneFile("retry.go", ""),
		"save it as UTF-8":                oneFile("retry.go", "p\x00a\x00c\x00"),
		"the zip is damaged":              oneFile("hw.zip", tree{"retry.go": answer}.zip(t)[:100]),
		"no Go source in the task folder": folder(tree{"task/README.md": "", "solution/retry.go": answer}),
		"in the task folder":              folder(tree{"grader/a.go": "package grader", "solution/retry.go": answer}),
		"assembly is not allowed":         folder(tree{"retry.go": answer, "fast_amd64.s": ""}),
		"the source is larger than 1 MB":  oneFile("bomb.zip", bomb),
		"more than 20000 files":           oneFile("hw.zip", crowd.zip(t)),
		"nested more than 3 deep":         oneFile("hw.zip", nested),
		"nested more than 24 deep":        folder(tree{"retry.go": answer}.under(strings.Repeat("d/", 29) + "d")),
	} {
		_, err := in.load(t)
		var fault *Fault
		require.ErrorAs(t, err, &fault, cause)
		assert.Contains(t, fault.Error(), cause)
	}
}

func TestLinksNeverLeadOutside(t *testing.T) {
	dir := tree{
		"elsewhere/retry.go": answer, "file/.keep": "", "folder/.keep": "", "inside/answer.txt": answer,
	}.write(t)
	for link, target := range map[string]string{
		"file/retry.go":   "../elsewhere/retry.go",
		"folder/task":     filepath.Join(dir, "elsewhere"),
		"inside/retry.go": "answer.txt",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system cannot make links:", err)
		}
	}
	_, err := Load(filepath.Join(dir, "file"))
	assert.ErrorContains(t, err, "retry.go is a link")
	_, err = Load(filepath.Join(dir, "folder"))
	assert.ErrorContains(t, err, "no Go source")
	s, err := Load(filepath.Join(dir, "inside"))
	require.NoError(t, err)
	assert.Equal(t, "retry.go", s.Files[0].Name)
}
