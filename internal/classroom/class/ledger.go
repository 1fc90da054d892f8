package class

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/retrykata/internal/files"
)

// A ledger lists what we have written to a folder, a line for each file. A file is ours only
// while its name and content are in it, so one that a teacher has edited is safe.
type ledger struct {
	dir string

	mu      sync.Mutex
	log     *os.File
	known   map[string]bool   // lines of the log
	current map[string]string // this run's lines, by file name
}

func openLedger(dir string) (*ledger, error) {
	l := &ledger{dir: dir, known: map[string]bool{}, current: map[string]string{}}
	data, err := os.ReadFile(l.path(ledgerFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(data)) {
		l.known[line] = true
	}
	return l, nil
}

func (l *ledger) path(name string) string { return filepath.Join(l.dir, name) }

func lineFor(name string, data []byte) string {
	return fmt.Sprintf("%x %s\n", sha256.Sum256(data), name)
}

// lookUp returns the line for a file as it is now: none if it does not exist, and an error if it is not ours.
func (l *ledger) lookUp(name string) (string, error) {
	info, err := os.Lstat(l.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", l.notOurs(name)
	}
	data, err := os.ReadFile(l.path(name))
	if err != nil {
		return "", err
	}
	line := lineFor(name, data)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known[line] {
		return "", l.notOurs(name)
	}
	return line, nil
}

func (l *ledger) notOurs(name string) error {
	const advice = "move it or choose another --out"
	return fmt.Errorf("%s was not written by grade, or has been changed since; %s", l.path(name), advice)
}

// check returns an error if name exists and is not ours.
func (l *ledger) check(name string) error {
	_, err := l.lookUp(name)
	return err
}

// write logs first, so that a run killed at any point still knows its own files.
func (l *ledger) write(name string, render func(io.Writer) error) error {
	before, err := l.lookUp(name)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	line := lineFor(name, content.Bytes())
	l.use(name, line)
	if line == before {
		return nil
	}
	if err := l.append(line); err != nil {
		return err
	}
	return files.Replace(l.path(name), content.Bytes())
}

// keep spares a file of ours from the sweep, and reports whether there is one.
func (l *ledger) keep(name string) bool {
	line, _ := l.lookUp(name) // the sweep leaves other files alone anyway
	l.use(name, line)
	return line != ""
}

func (l *ledger) use(name, line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current[name] = line
}

func (l *ledger) append(line string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.log == nil {
		l.log, err = os.OpenFile(l.path(ledgerFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return err
		}
	}
	l.known[line] = true
	_, err = l.log.WriteString(line)
	return err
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
		if l.current[name] == "" && filepath.IsLocal(name) && l.check(name) == nil {
			_ = os.Remove(l.path(name)) // it may be gone already
		}
	}
	lines := slices.Sorted(maps.Values(l.current))
	return files.Replace(l.path(ledgerFile), []byte(strings.Join(lines, "")))
}

func (l *ledger) close() {
	if l.log != nil {
		_ = l.log.Close() // every write to it was checked
	}
}
