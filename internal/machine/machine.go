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

// A job is a program to build, and what to do with it.
type job struct {
	build func(dir string) (*build.Program, error)
	// use also reports whether it blames the submission for something that a sick machine could have done.
	use func(*build.Program) (inDoubt bool, err error)
}

// Run builds an answer and has it judged. An error of the answer's own is a
// *submission.Fault. The program's files are gone by the time it is returned.
func (m *Machine) Run(ctx context.Context, s *submission.Submission, judge Judge) (*build.Program, error) {
	return m.fairly(ctx, m.answerJob(ctx, s, judge))
}

// fairly does a job, and checks the machine before it lets a doubtful or failed attempt stand.
func (m *Machine) fairly(ctx context.Context, j job) (*build.Program, error) {
	program, inDoubt, err := j.attempt()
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
		program, _, err = j.attempt()
	}
	return program, withAdvice(err)
}

func (j job) attempt() (program *build.Program, inDoubt bool, err error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)

	program, err = j.build(dir)
	if err != nil {
		return nil, errors.Is(err, build.ErrInDoubt), err
	}
	inDoubt, err = j.use(program)
	return program, inDoubt, err
}

func (m *Machine) answerJob(ctx context.Context, s *submission.Submission, judge Judge) job {
	return job{
		build: func(dir string) (*build.Program, error) { return m.Kit.Build(ctx, dir, s, screen.Imports(s)) },
		use: func(program *build.Program) (bool, error) {
			player := play.New(program.Path, m.Jail, program.CPU)
			defer player.Close()
			player.RecordWith(program.Recorded)
			if m.Kit.Race && !m.Kit.Unwatches() {
				player.DoubleMemory() // the detector then watches fmt and errors too, and shadows all that they write
			}
			err := judge(ctx, player)
			if err == nil && player.SawExit() && !namesAnExit(s) {
				err = errors.New("something outside the grader stopped the submission, which has no way to exit")
			}
			return player.InDoubt(), err
		},
	}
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
	_, _, err = m.answerJob(ctx, reference, m.exam.Judge).attempt()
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
	if isPassing(cause) {
		text = "nothing can be marked on this machine as it is: " + cause.Error()
	}
	if strings.Contains(text, "\nset ") { // packages cache and scratch name their own settings
		return errors.New(text)
	}
	advice := cmp.Or(adviceOn(cause), "try again; if it stays, run go clean -cache, and check that go test works here")
	return errors.New(text + "\n" + advice)
}
