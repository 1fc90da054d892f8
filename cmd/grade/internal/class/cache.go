package class

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"example.com/retrykata/cmd/grade/internal/grading"
	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/cmd/grade/internal/roster"
	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/rules"
)

// A cache keeps each student's result under all that it depends on, so that a
// second run grades only what is new.
type cache struct {
	grader  *grading.Grader
	written *ledger
	setup   []byte // a hash of the command, the toolchain, the protections and the rules
	reused  atomic.Int64
}

func newCache(grader *grading.Grader, written *ledger) (*cache, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer command.Close()
	setup := sha256.New()
	if _, err := io.Copy(setup, command); err != nil {
		return nil, err
	}
	fmt.Fprint(setup, *grader.Blank(), rules.IDs(grader.Rules()))
	return &cache{grader: grader, written: written, setup: setup.Sum(nil)}, nil
}

func (c *cache) get(ctx context.Context, student roster.Student) (*result.Result, error) {
	s, loadErr := student.Load()
	key := sha256.New()
	fmt.Fprintf(key, "%x %q %q %v", c.setup, student.Key, student.Name, loadErr)
	if s != nil {
		for _, file := range s.Files {
			fmt.Fprintf(key, "%s %q %q", s.Hash, file.Name, file.Text)
		}
	}
	name := fmt.Sprintf("%s/%x.json", stateDir, key.Sum(nil))

	var stored result.Result
	if data, err := os.ReadFile(filepath.Join(c.written.dir, name)); err == nil && json.Unmarshal(data, &stored) == nil {
		c.written.keep(name, data)
		c.reused.Add(1)
		return &stored, nil
	}
	r, err := c.grader.Grade(ctx, student.Name, func() (*submission.Submission, error) { return s, loadErr })
	if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Join(c.written.dir, name)) // one cut short by a power failure
	return r, c.written.render(name, func(w io.Writer) error { return report.JSON(w, r) })
}
