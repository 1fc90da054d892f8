package class

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/likeness"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// A store grades each source once, whoever hands it in, under whatever file names, in this run or a later one.
// It is a folder with a file for each source, which can be lost at no cost but time.
type store struct {
	dir    string
	grader Grader
	setup  []byte

	mu   sync.Mutex
	busy map[string]bool // the inputs that are being graded
}

// errBusy tells a worker to come back later, and not to leave its core idle by waiting.
var errBusy = errors.New("the same source is being graded")

// An entry is what has been worked out from one source.
type entry struct {
	Result      *result.Result `json:"result"` // in the store it is nobody's: see anonymous
	Fingerprint string         `json:"fingerprint,omitempty"`

	inputs string // its name in the store
	reused bool
}

func newStore(dir string, grader Grader) (*store, error) {
	setup, err := setupOf(grader)
	return &store{dir: dir, grader: grader, setup: setup, busy: map[string]bool{}}, err
}

// get returns the entry for a hand-in, as it was loaded, with the student's own names in it.
func (st *store) get(ctx context.Context, name string, s *submission.Submission, loadErr error) (*entry, error) {
	found, err := st.once(ctx, anonymous(s), loadErr)
	if err != nil {
		return nil, err
	}
	found.Result, err = personal(found.Result, name, s)
	return found, err
}

func (st *store) once(ctx context.Context, s *submission.Submission, loadErr error) (*entry, error) {
	inputs := st.inputsOf(s, loadErr)
	stored, err := st.findOrReserve(inputs)
	if stored != nil || err != nil {
		return stored, err
	}
	defer st.release(inputs)

	r, err := st.grader.Grade(ctx, "", func() (*submission.Submission, error) { return s, loadErr })
	if ctx.Err() != nil {
		return nil, ctx.Err() // being stopped can look like a failure of the answer's
	}
	if err != nil {
		return nil, err
	}
	graded := &entry{Result: r, Fingerprint: st.fingerprint(s), inputs: inputs}
	return graded, writeJSON(filepath.Join(st.dir, inputs), graded)
}

// findOrReserve returns neither an entry nor an error if it is for the caller to grade the source.
func (st *store) findOrReserve(inputs string) (*entry, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.busy[inputs] {
		return nil, errBusy
	}
	stored := &entry{inputs: inputs, reused: true}
	whole, _ := readJSON(filepath.Join(st.dir, inputs), stored) // what cannot be read is graded again
	if whole && stored.Result != nil {
		return stored, nil
	}
	st.busy[inputs] = true
	return nil, nil
}

func (st *store) release(inputs string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	delete(st.busy, inputs)
}

// fingerprint is empty if there is no work of the student's to compare.
func (st *store) fingerprint(s *submission.Submission) string {
	if s == nil {
		return ""
	}
	if st.grader.Wants() == submission.Answer && (!s.HasDo() || s.IsStub()) {
		return ""
	}
	return likeness.Fingerprint(textsOf(s))
}

// inputsOf hashes all that an entry depends on.
func (st *store) inputsOf(s *submission.Submission, loadErr error) string {
	inputs := sha256.New()
	fmt.Fprintf(inputs, "%x %v", st.setup, loadErr)
	if fault, ok := errors.AsType[*submission.Fault](loadErr); ok {
		fmt.Fprintf(inputs, "%#v", *fault) // it names the student's files already, so it is theirs alone
	}
	if s != nil {
		fmt.Fprintf(inputs, "%q", textsOf(s))
	}
	return fmt.Sprintf("%x", inputs.Sum(nil))
}

// setupOf hashes the command, the toolchain, the protections and the assignment.
func setupOf(grader Grader) ([]byte, error) {
	command, err := commandHash()
	if err != nil {
		return nil, err
	}
	setup := sha256.New()
	fmt.Fprintf(setup, "%x %q", command, rules.IDs(grader.Rules()))
	err = json.NewEncoder(setup).Encode(grader.Blank())
	return setup.Sum(nil), err
}

var commandHash = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer command.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, command)
	return sum.Sum(nil), err
})
