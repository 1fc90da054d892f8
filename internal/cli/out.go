package cli

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/grading/handin"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/scorecard"
)

// checkOut keeps a slip of the hand from replacing work with a report: the answer at path,
// any other answer, or an interviewer's notes.
func checkOut(out, path string) error {
	existing, err := os.Stat(out)
	if err != nil || !existing.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to lose
	}
	if sameFile(out, path) || isWork(out) {
		return fmt.Errorf("--out %s would overwrite a submission; name another file", out)
	}
	if isSheet(out) {
		return checkSealed(out)
	}
	return nil
}

// isSheet reports whether a file is a scorecard, however it was saved.
func isSheet(name string) bool {
	text, _ := os.ReadFile(name) // if it cannot be read, it is not known to be one
	return bytes.HasPrefix(text, []byte(scorecard.Title)) || bytes.Contains(text, []byte(sealStart))
}

// isWork reports whether the loader could take a file for an answer or a part of one, under its own name or a link's.
func isWork(name string) bool {
	target, _ := filepath.EvalSymlinks(name)
	for _, each := range []string{name, target} {
		if strings.EqualFold(filepath.Ext(each), ".go") || submission.IsSource(each) || handin.IsArchive(each) {
			return true
		}
	}
	s, _ := submission.Load(name) // even one that does not parse
	if s == nil {
		return false
	}
	hasPackageClause := s.Files[0].Syntax.Name.Name != ""
	return hasPackageClause || s.HasDo()
}

// deliver writes to the file out or, if there is none, to standard output.
func deliver(cmd *cobra.Command, out string, write func(io.Writer) error) error {
	if out == "" {
		return write(cmd.OutOrStdout())
	}
	var text bytes.Buffer
	err := write(&text)
	if err != nil {
		return err
	}
	return os.WriteFile(out, text.Bytes(), 0o666)
}

// deliverSheet is deliver for Markdown that people write in. A sheet's last
// line is a seal, which no longer fits once anything has been added.
func deliverSheet(cmd *cobra.Command, out string, write func(io.Writer) error) error {
	if out == "" {
		return write(cmd.OutOrStdout())
	}
	err := checkSealed(out)
	if err != nil {
		return err
	}
	return deliver(cmd, out, func(w io.Writer) error {
		var sheet bytes.Buffer
		err := write(&sheet)
		if err != nil {
			return err
		}
		_, err = w.Write(sealed(sheet.Bytes()))
		return err
	})
}

func checkSealed(name string) error {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	old, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	end := bytes.LastIndex(old, []byte(sealStart))
	if end < 0 || !bytes.Equal(old, sealed(old[:end])) {
		return fmt.Errorf("--out %s may have notes in it, which would be lost; name another file, or remove it", name)
	}
	return nil
}

const sealStart = "\n<!-- as written by grade: "

func sealed(sheet []byte) []byte {
	sum := sha256.Sum256(sheet)
	return fmt.Appendf(bytes.Clone(sheet), "%s%x -->\n", sealStart, sum[:8])
}
