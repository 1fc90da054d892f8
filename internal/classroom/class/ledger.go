package class

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/retrykata/internal/files"
)

// A ledger lists what we have written to a folder. A file is ours only while
// its name and content are in it, so one that a teacher has edited is safe.
type ledger struct {
	dir string

	mu      sync.Mutex
	log     *os.File
	known   map[string]bool   // lines of the log
	current map[string]string // this run's lines, by file name
}

func openLedger(dir string) (*ledger, error) {
	l := &ledger{dir: dir, known: map[string]bool{}, current: map[string]string{}}
	data, err := os.ReadFile(l.logPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(data)) {
		l.known[line] = true
	}
	return l, nil
}

func (l *ledger) logPath() string { return filepath.Join(l.dir, stateDir, "written") }

func logLine(name string, data []byte) string {
	return fmt.Sprintf("%x %s\n", sha256.Sum256(data), name)
}

// claim returns an error if name exists and is not ours.
func (l *ledger) claim(name string) error {
	path := filepath.Join(l.dir, name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.Mode().IsRegular() {
		data, _ := os.ReadFile(path)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.known[logLine(name, data)] {
			return nil
		}
	}
	const advice = "move it or choose another --out"
	return errors.Join(err, fmt.Errorf("%s was not written by grade, or has been changed since; %s", path, advice))
}

// write logs first, so that a run killed at any point still knows its own files.
func (l *ledger) write(name string, data []byte) error {
	if err := l.claim(name); err != nil {
		return err
	}
	if err := l.record(name, logLine(name, data)); err != nil {
		return err
	}
	return files.Replace(filepath.Join(l.dir, name), data)
}

func (l *ledger) record(name, line string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.log == nil {
		l.log, err = os.OpenFile(l.logPath(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return err
		}
	}
	l.known[line] = true
	l.current[name] = line
	_, err = l.log.WriteString(line)
	return err
}

func (l *ledger) render(name string, write func(io.Writer) error) error {
	var data bytes.Buffer
	err := write(&data)
	if err != nil {
		return err
	}
	return l.write(name, data.Bytes())
}

// keep spares a file from an earlier run from the sweep, and reports whether there is one.
func (l *ledger) keep(name string) bool {
	data, err := os.ReadFile(filepath.Join(l.dir, name))
	line := logLine(name, data)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil || !l.known[line] {
		return false
	}
	l.current[name] = line
	return true
}

// names returns every file that we have written, sorted.
func (l *ledger) names() []string {
	var names []string
	for line := range l.known {
		_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sweep removes our files that this run did not use, such as a page under a name that has changed.
func (l *ledger) sweep() error {
	l.close()
	for _, name := range l.names() {
		if l.current[name] == "" && filepath.IsLocal(name) && l.claim(name) == nil {
			_ = os.Remove(filepath.Join(l.dir, name)) // it may be gone already
		}
	}
	for _, dir := range []string{".", feedbackDir, filepath.Dir(Sheet), stateDir, recordsDir} {
		children, _ := os.ReadDir(filepath.Join(l.dir, dir))
		for _, child := range children {
			if strings.HasSuffix(child.Name(), files.DraftSuffix) {
				_ = os.Remove(filepath.Join(l.dir, dir, child.Name()))
			}
		}
	}
	var log strings.Builder
	for _, line := range l.current {
		log.WriteString(line)
	}
	return files.Replace(l.logPath(), []byte(log.String()))
}

func (l *ledger) close() {
	if l.log != nil {
		_ = l.log.Close() // every write to it was checked
	}
}
