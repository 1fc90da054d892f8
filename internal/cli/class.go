package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/classroom/class"
	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/report"
)

// classMemory makes the collector work harder as the heap nears it, which only odd hand-ins bring about.
const classMemory = 150 << 20

type classFlags struct {
	chosen    selection
	out       string
	gradebook string
	column    string
	overwrite bool
}

func classCommand() *cobra.Command {
	var flags classFlags
	cmd := &cobra.Command{
		Use:   "class PATH --out DIR",
		Short: "Grade a folder or zip of submissions, as the course site gives it",
		Args:  exactlyOne("the folder or zip of submissions"),
		RunE:  func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.chosen.bind(cmd)
	flags.chosen.bindHints(cmd)
	bindUnconfined(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "", "the `folder` for grades.csv, index.html and feedback")
	cmd.Flags().StringVar(&flags.gradebook, "gradebook", "", "Canvas's export or Moodle's worksheet, a CSV `file`")
	cmd.Flags().StringVar(&flags.column, "column", "", "the assignment's `title` or number in Canvas's export")
	cmd.Flags().BoolVar(&flags.overwrite, "overwrite", false, "replace marks that are already in the gradebook")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (f *classFlags) run(cmd *cobra.Command, path string) error {
	debug.SetMemoryLimit(classMemory)
	book, err := f.readBook()
	if err != nil {
		return err
	}
	grader, err := f.chosen.grader(cmd)
	if err != nil {
		return err
	}
	if err := requireConfinement(cmd, grader); err != nil {
		return err
	}
	list, err := f.openRoster(path, book)
	if err != nil {
		return err
	}
	defer list.Close()

	notices := cmd.ErrOrStderr()
	progress := &counter{terminal: io.Discard, total: len(list.Students)}
	if report.IsTerminal(notices) {
		progress.terminal = notices
	}
	job := &class.Job{
		Grader:    grader,
		Roster:    list,
		Dir:       f.out,
		Book:      book,
		Overwrite: f.overwrite,
		Waiting:   func() { fmt.Fprintln(notices, "Waiting for another run on this folder to finish.") },
		Done:      progress.add,
	}
	outcome, err := job.Run(cmd.Context())
	progress.erase()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), job.Summary(outcome))
	return errors.Join(outcome.Err(), err)
}

func (f *classFlags) readBook() (*gradebook.Book, error) {
	if f.gradebook != "" {
		return gradebook.Read(f.gradebook, f.column)
	}
	if f.column != "" || f.overwrite {
		return nil, errors.New("--column and --overwrite go with --gradebook")
	}
	return nil, nil
}

func (f *classFlags) openRoster(path string, book *gradebook.Book) (*roster.Roster, error) {
	if f.out == "" || sameFile(path, f.out) {
		return nil, fmt.Errorf("--out must be another folder than %s", path)
	}
	options := roster.Options{Skip: []string{f.out, f.gradebook}, KnownIDs: map[string]bool{}}
	if book != nil {
		for _, person := range book.People {
			options.KnownIDs[person.ID] = true
		}
	}
	return roster.Open(path, options)
}

// sameFile is false if either is missing.
func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
