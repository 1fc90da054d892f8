// Package autograder writes a Gradescope autograder. It holds the command's
// source, so a teacher on any system gets one that runs on Gradescope's.
package autograder

import (
	"archive/zip"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/retrykata"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

//go:embed scripts
var scripts embed.FS

// mark is the zip's comment, by which an earlier autograder may be replaced.
const mark = "retry kata autograder"

// Write writes the zip.
func Write(out string, asked assignment.Assignment) error {
	if _, err := os.Lstat(out); err == nil && !isAutograder(out) {
		return fmt.Errorf("%s exists and is not an autograder; name another file", out)
	}
	content, err := gather(asked)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		if header.SetMode(0o644); bytes.HasPrefix(content[name], []byte("#!")) {
			header.SetMode(0o755)
		}
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(content[name])
		}
		if err != nil {
			return err
		}
	}
	if err := errors.Join(archive.SetComment(mark), archive.Close()); err != nil {
		return err
	}
	return files.Replace(out, data.Bytes())
}

func isAutograder(name string) bool {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return false
	}
	defer archive.Close()
	return archive.Comment == mark
}

func gather(asked assignment.Assignment) (files.Set, error) {
	record, err := asked.Marshal()
	if err != nil {
		return nil, err
	}
	task, err := pack.Task(pack.Options{Assignment: assignment.Assignment{Round: assignment.Write, Stage: rules.Core}})
	if err != nil {
		return nil, err
	}
	content := files.Set{
		"pack/" + assignment.FileName: record,
		"warm/retry.go":               task["task/retry.go"],
		"warm/imports.go":             []byte("package retry\n\nimport _ \"" + strings.Join(screen.Packages(), "\"\nimport _ \"") + "\"\n"),
	}
	content["kata/solution/suite_test.go"] = []byte(retrykata.ModelSuite) // the command embeds it
	if asked.Round == assignment.Test {
		if err := addWarmSuite(content); err != nil {
			return nil, err
		}
	}
	for name, data := range gomod.Source(".") {
		content["kata/"+name] = data
	}
	top, err := fs.Sub(scripts, "scripts")
	if err != nil {
		return nil, err
	}
	return content, content.AddSource(top, ".")
}
