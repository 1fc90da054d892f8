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

// pathOf returns the PATH argument or its default.
func pathOf(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	if info, err := os.Stat("task"); err == nil && info.IsDir() {
		return "task"
	}
	return "."
}

// gradePath grades a file, folder or archive, or stdin for "-".
func gradePath(ctx context.Context, grader *grading.Grader, path string, stdin io.Reader) (*result.Result, error) {
	r, _, err := readAndGrade(ctx, grader, path, stdin)
	return r, err
}

// readAndGrade also returns the code, if any could be read.
func readAndGrade(
	ctx context.Context, grader *grading.Grader, path string, stdin io.Reader,
) (r *result.Result, code *submission.Submission, err error) {
	name := path
	load := func() (*submission.Submission, error) { return grader.Wants().Load(path) }
	if path == "-" {
		if file, ok := stdin.(*os.File); ok && report.IsTerminal(file) {
			fmt.Fprintln(os.Stderr, "Paste the answer, then press Ctrl-D on an empty line (on Windows, Ctrl-Z and Enter).")
		}
		name = "stdin"
		load = func() (*submission.Submission, error) { return grader.Wants().Read(name, interruptible(ctx, stdin)) }
	}
	r, err = grader.Grade(ctx, name, func() (*submission.Submission, error) {
		var loadErr error
		code, loadErr = load()
		return code, loadErr
	})
	if _, missing := os.Stat(path); err != nil && path != "-" && errors.Is(missing, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("there is no file or folder %s; see grade --help", path)
	}
	return r, code, err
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
