// Package watch runs a job again whenever an answer is saved.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"example.com/retrykata/cmd/grade/internal/submission"
)

// settle lets the several steps of one save arrive.
const settle = 10 * time.Millisecond

// Run calls job now and after each save, until ctx ends. A save cancels the job that it outdates.
func Run(ctx context.Context, path string, job func(context.Context)) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()

	// Folders are watched, never files: many editors save by putting a new file in the old one's place.
	matters := func(name string) bool {
		base := filepath.Base(name)
		return !submission.IsClutter(base) && (submission.IsSource(base) || filepath.Ext(base) == "" && base[len(base)-1] != '~')
	}
	follow := func() error { return addFolders(watcher, path) }
	if !info.IsDir() {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		matters = func(name string) bool { return filepath.Base(name) == filepath.Base(path) }
		follow = func() error { return watcher.Add(filepath.Dir(path)) }
	}

	abandon := func() {}
	defer func() { abandon() }()
	for due := time.After(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if event.Op != fsnotify.Chmod && matters(event.Name) {
				due = time.After(settle)
				abandon()
			}
		case err := <-watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
			due = time.After(settle)
		case <-due:
			abandon()
			if err := follow(); errors.Is(err, fs.ErrNotExist) {
				due = time.After(20 * settle) // git may be putting the folder back
				continue
			} else if err != nil {
				return err
			}
			abandon = start(ctx, job)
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

// addFolders watches root and the folders just below it, where an answer can be.
func addFolders(watcher *fsnotify.Watcher, root string) error {
	const deepest = 3
	var add func(dir string, depth int) error
	add = func(dir string, depth int) error {
		if err := watcher.Add(dir); err != nil || depth == deepest {
			return err
		}
		children, err := os.ReadDir(dir)
		for _, child := range children {
			if child.IsDir() && !submission.IsClutter(child.Name()) && err == nil {
				err = add(filepath.Join(dir, child.Name()), depth+1)
			}
		}
		return err
	}
	return add(root, 0)
}
