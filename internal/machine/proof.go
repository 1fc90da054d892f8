package machine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/cache"
	"example.com/retrykata/internal/machine/sandbox"
	"example.com/retrykata/internal/machine/scratch"
)

// A Proof records that the reference, built with a kit, earned full marks in a jail.
type Proof struct {
	Jail   sandbox.Jail
	Denied Denied
}

func proofFile(kit *build.Kit) string {
	return filepath.Join(kit.Dir, "proof-"+cache.Digest(sandbox.System()))
}

// proof returns the proof for the kit on this system, and makes one if there is none.
func (m *Machine) proof(ctx context.Context) (Proof, error) {
	proof, found := cache.Load[Proof](proofFile(m.Kit))
	if found {
		return proof, nil
	}
	reference, err := m.exam.submission(build.CanaryPackage)
	if err != nil {
		return Proof{}, err
	}
	dir, err := scratch.New()
	if err != nil {
		return Proof{}, err
	}
	defer os.RemoveAll(dir)
	program, err := m.Kit.Build(ctx, dir, reference, screen.Imports(reference))
	if err != nil {
		return Proof{}, err
	}
	return m.findJail(ctx, program)
}

// findJail returns the proof for the strongest jail in which the program, which holds the canary, works.
func (m *Machine) findJail(ctx context.Context, program *build.Program) (proof Proof, err error) {
	c, err := newCanary(ctx, program.Path)
	if err != nil {
		return Proof{}, err
	}
	defer c.close()
	for i, jail := range sandbox.Jails(program.Path) {
		proof, err = m.tryJail(ctx, c, jail)
		if err == nil {
			if i == 0 || proof.Denied.Writes && proof.Denied.Processes { // never settle for one that holds less
				_ = cache.Save(proofFile(m.Kit), proof) // it only saves time
			}
			return proof, nil
		}
		if adviceOn(err) != "" && !errors.Is(err, fs.ErrPermission) { // which may be the jail's doing
			break
		}
	}
	return Proof{}, err
}

func (m *Machine) tryJail(ctx context.Context, c *canary, jail sandbox.Jail) (Proof, error) {
	denied, err := c.try(ctx, jail)
	if err != nil {
		return Proof{}, err
	}
	player := play.New(c.program, jail, 0)
	defer player.Close()
	err = m.exam.Judge(ctx, player)
	return Proof{Jail: jail, Denied: denied}, err
}

// submission returns the reference, with some packages imported for their side effects.
func (e Exam) submission(imports ...string) (*submission.Submission, error) {
	const clause = "\npackage retry"
	source := "\n" + e.Reference
	for _, imported := range imports {
		source = strings.Replace(source, clause, fmt.Sprintf("%s; import _ %q", clause, imported), 1)
	}
	return submission.Read("retry.go", strings.NewReader(source))
}
