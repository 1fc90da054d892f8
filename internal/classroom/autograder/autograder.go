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
	"time"

	"example.com/retrykata"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/rounds/assignment"
)

//go:embed scripts
var scripts embed.FS

// mark is the zip's comment, by which an earlier autograder may be replaced.
const mark = "retry kata autograder"

// Write writes the zip.
func Write(out string, asked assignment.Assignment) error {
	_, err := os.Lstat(out)
	if err == nil && !isAutograder(out) {
		return fmt.Errorf("%s exists and is not an autograder; name another file", out)
	}
	content, err := gather(asked)
	if err != nil {
		return err
	}
	data, err := zipped(content)
	if err != nil {
		return err
	}
	return files.Replace(out, data)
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
	content, err := warmUp(asked.Round)
	if err != nil {
		return nil, err
	}
	content["pack/"+assignment.FileName], err = asked.Marshal()
	if err != nil {
		return nil, err
	}
	for name, data := range gomod.Source(".") {
		content["kata/"+name] = data
	}
	content["kata/solution/suite_test.go"] = []byte(retrykata.ModelSuite) // the one test file that the command embeds
	top, err := fs.Sub(scripts, "scripts")
	if err != nil {
		return nil, err
	}
	return content, content.AddSource(top, ".")
}

func zipped(content files.Set) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(modeOf(content[name]))
		file, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(content[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.SetComment(mark), archive.Close())
	return data.Bytes(), err
}

func modeOf(content []byte) fs.FileMode {
	if bytes.HasPrefix(content, []byte("#!")) {
		return 0o755
	}
	return 0o644
}
