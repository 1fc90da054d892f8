// Package watch runs a job again whenever an answer is saved.
//
// It polls the files and folders that the loader read. Unlike the system's
// notices of change, that works on network drives and in shared folders too.
package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/retrykata/internal/grading/submission"
)

const (
	interval = 10 * time.Millisecond
	longest  = time.Second
	settle   = 5 * time.Millisecond // for the steps of one save to arrive
	restFor  = 10                   // times as long as a look took, so that a large tree costs little
)

// Run calls job now and after each save, until ctx ends. A save cancels the job that it outdates.
func Run(ctx context.Context, path string, kind submission.Kind, job func(context.Context)) error {
	_, err := os.Stat(path)
	if err != nil {
		return err
	}
	abandon := func() {}
	defer func() { abandon() }()

	answer := watcher{path: path, kind: kind}
	graded := ""
	for {
		began := time.Now()
		changed := answer.look()
		wait := min(max(interval, restFor*time.Since(began)), longest)
		switch {
		case changed:
			wait = settle
		case answer.version != graded && answer.version != "":
			abandon()
			graded = answer.version
			abandon = start(ctx, job)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
	}
}

// start returns a function that cancels the job and waits for it.
func start(ctx context.Context, job func(context.Context)) (abandon func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		job(ctx)
	}()
	return func() {
		cancel()
		<-done
	}
}

// A watcher follows the answer at a path.
type watcher struct {
	path    string
	kind    submission.Kind
	read    []string // by the loader, last time
	state   string   // of those, just before it read them
	version string   // of the answer; empty while the path is gone
}

// look reports whether the answer has changed since the last look. It loads it only if something that it read has.
func (w *watcher) look() bool {
	state := stateOf(w.read)
	if state == w.state {
		return false
	}
	s, read, err := w.kind.Trace(w.path)
	if !slices.Equal(read, w.read) {
		state = "" // it says nothing of the files that are new to the list
	}
	before := w.version
	w.read = read
	w.state = state
	w.version = w.versionOf(s, err)
	return w.version != before
}

func (w *watcher) versionOf(s *submission.Submission, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "" // an editor or git is putting it back
	}
	if s == nil {
		return fmt.Sprint(err)
	}
	version := s.Hash
	for _, file := range s.Files {
		// A save that changes nothing is still a request to grade.
		for _, name := range []string{w.path, filepath.Join(w.path, file.Name)} {
			info, err := os.Stat(name)
			if err == nil && !info.IsDir() {
				version += fmt.Sprint(name, info.ModTime().UnixNano())
			}
		}
	}
	return version
}

// stateOf goes by content where that is cheap, since some file systems keep times only to the second.
func stateOf(paths []string) string {
	const small = 64 << 10
	state := sha256.New()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			fmt.Fprintln(state, err)
			continue
		}
		fmt.Fprintln(state, info.Mode(), info.Size(), info.ModTime().UnixNano())
		if info.IsDir() {
			children, err := os.ReadDir(path)
			fmt.Fprintln(state, children, err)
		} else if info.Mode().IsRegular() && info.Size() <= small {
			content, _ := os.ReadFile(path) // the loader reports what cannot be read
			state.Write(content)
		}
	}
	return string(state.Sum(nil))
}
