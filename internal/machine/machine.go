// Package machine builds and runs submissions, and keeps the machine's faults
// out of their marks.
//
// Open finds the best way to build and confine that works here, by trying it on
// the reference. Run then blames a submission only on evidence, such as the
// compiler's message or a panic. When the evidence could also come from a sick
// machine, the reference is run again. If that fails, the result is an error.
package machine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/scratch"
)

// A Machine is a way to build and confine that has been seen to work. It never
// changes, so all of one command's results are alike.
type Machine struct {
	Kit       *build.Kit
	WhyNoRace string // if Kit.Race is false
	Proof

	exam Exam
}

// A Judge has a program play whatever it wants to see. It may be called twice
// for one submission, and then only the second call counts.
type Judge func(context.Context, *play.Player) error

// An Exam is how a machine is checked.
type Exam struct {
	Reference string // the source of a right answer
	Judge     Judge  // returns an error unless the program earns full marks
}

// Run builds a submission and has it judged. An error of the submission's own
// is a *submission.Fault. The program's files are gone by the time it is returned.
func (m *Machine) Run(ctx context.Context, s *submission.Submission, judge Judge) (*build.Program, error) {
	return m.fairly(ctx, func() (*build.Program, bool, error) { return m.attempt(ctx, s, judge) })
}

// fairly makes an attempt, and checks the machine before it lets a doubtful or failed one stand.
func (m *Machine) fairly(
	ctx context.Context, attempt func() (program *build.Program, inDoubt bool, err error),
) (*build.Program, error) {
	program, inDoubt, err := attempt()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	_, isFault := errors.AsType[*submission.Fault](err)
	failed := err != nil && !isFault
	if !inDoubt && !failed {
		return program, err
	}

	if err := m.check(ctx); err != nil {
		return nil, err
	}
	if failed { // whatever it was has passed
		program, _, err = attempt()
	}
	return program, withAdvice(err)
}

func (m *Machine) attempt(
	ctx context.Context, s *submission.Submission, judge Judge,
) (program *build.Program, inDoubt bool, err error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)

	program, err = m.Kit.Build(ctx, dir, s, screen.Imports(s))
	if err != nil {
		return nil, errors.Is(err, build.ErrInDoubt), err
	}
	player := play.New(program.Path, m.Jail, program.CPU)
	player.RecordWith(program.Recorded)
	if m.Kit.Plain && m.Kit.Race {
		player.DoubleMemory() // the detector then watches fmt and errors too, and shadows all that they write
	}
	err = judge(ctx, player)
	if err == nil && player.SawExit() && !namesAnExit(s) {
		err = errors.New("something outside the grader stopped the submission, which has no way to exit")
	}
	return program, player.InDoubt(), err
}

// exits matches every way to end the process that the screen allows.
var exits = regexp.MustCompile(`\b(Exit|Fatal\w*|flag)\b`)

func namesAnExit(s *submission.Submission) bool {
	return slices.ContainsFunc(s.Files, func(file *submission.File) bool { return exits.MatchString(file.Text) })
}

// check runs the reference.
func (m *Machine) check(ctx context.Context) error {
	reference, err := m.exam.submission()
	if err != nil {
		return err
	}
	_, _, err = m.attempt(ctx, reference, m.exam.Judge)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if !isPassing(err) || errors.Is(err, fs.ErrPermission) { // which may be the jail's doing
		_ = os.Remove(proofFile(m.Kit)) // so that the next run looks for another way
	}
	return unfit(err)
}

// unfit is the error for a machine on which the reference fails. It does not
// wrap the cause, which might be taken for a fault of the submission's.
func unfit(cause error) error {
	text := "a right answer fails on this machine, so nothing can be marked: " + cause.Error()
	if strings.Contains(text, "\nset ") { // packages cache and scratch name their own settings
		return errors.New(text)
	}
	advice := cmp.Or(adviceOn(cause), "try again; if it stays, run go clean -cache, and check that go test works here")
	return errors.New(text + "\n" + advice)
}
