package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// stdinPath is the PATH that stands for standard input.
const stdinPath = "-"

// pathOf returns the PATH argument or its default.
func pathOf(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	info, err := os.Stat("task")
	if err == nil && info.IsDir() {
		return "task"
	}
	return "."
}

// gradePath grades a file, folder or archive, or standard input.
func gradePath(ctx context.Context, grader *grading.Grader, path string, stdin io.Reader) (*result.Result, error) {
	r, _, err := readAndGrade(ctx, grader, path, stdin)
	return r, err
}

// readAndGrade also returns the code, if any could be read.
func readAndGrade(
	ctx context.Context, grader *grading.Grader, path string, stdin io.Reader,
) (r *result.Result, code *submission.Submission, err error) {
	name := path
	if path == stdinPath {
		name = "stdin"
	}
	r, err = grader.Grade(ctx, name, func() (_ *submission.Submission, err error) {
		if path == stdinPath {
			askForPaste(stdin)
			code, err = grader.Wants().Read(name, interruptible(ctx, stdin))
		} else {
			code, err = grader.Wants().Load(path)
		}
		return code, err
	})
	if err != nil && path != stdinPath && isMissing(path) {
		return nil, nil, fmt.Errorf("there is no file or folder %s; see grade --help", path)
	}
	return r, code, err
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func askForPaste(stdin io.Reader) {
	file, isFile := stdin.(*os.File)
	if isFile && report.IsTerminal(file) {
		fmt.Fprintln(os.Stderr, "Paste the answer, then press Ctrl-D on an empty line (on Windows, Ctrl-Z and Enter).")
	}
}

// interruptible lets Ctrl-C end a wait for a paste.
func interruptible(ctx context.Context, stdin io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, stdin)
		w.CloseWithError(err)
	}()
	return r
}
