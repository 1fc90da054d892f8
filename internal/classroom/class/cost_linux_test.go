package class

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/likeness"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/corpus"
)

// BenchmarkCost measures all that a class costs but grading, on different sources with made-up results.
// Each figure is CPU time for one student, so it should not grow with the class. The peak is that of the
// process so far, so run one size at a time:
//
//	go test ./internal/classroom/class -run '^$' -bench 'Cost/^2000$' -benchtime 1x
func BenchmarkCost(b *testing.B) {
	for _, size := range []int{30, 2000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			class := madeUpClass(size)
			m := &meter{b: b, size: size, spent: map[string]time.Duration{}}
			for b.Loop() {
				for _, site := range []string{"canvas", "moodle", "gradescope"} {
					m.reading(site, class)
				}
				m.runs(class)
			}
			m.report()
		})
	}
}

// madeUpClass has full-sized answers that fail three rules each. Pairs differ only in a comment.
func madeUpClass(size int) []pupil {
	ids := rules.IDs(rules.All())
	class := make([]pupil, size)
	for i := range class {
		source := corpus.Reference() + fmt.Sprintf("const edition = %d // %d\n", i/2, i)
		for n := range 3 {
			source += "// fails " + ids[(i+5*n)%len(ids)] + "\n"
		}
		class[i] = pupil{name: fmt.Sprintf("Student N%d", i), id: 1000 + i, files: tree{"retry.go": source}}
	}
	return class
}

// A meter adds up the CPU time of each part.
type meter struct {
	b     *testing.B
	size  int
	spent map[string]time.Duration
}

func (m *meter) usage() (cpu time.Duration, peakMB float64) {
	var usage syscall.Rusage
	require.NoError(m.b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), float64(usage.Maxrss) / 1024
}

func (m *meter) measure(part string, work func() error) {
	before, _ := m.usage()
	require.NoError(m.b, work())
	after, _ := m.usage()
	m.spent[part] += after - before
}

func (m *meter) report() {
	m.b.ReportMetric(0, "ns/op")
	for part, spent := range m.spent {
		m.b.ReportMetric(1000*spent.Seconds()/float64(m.b.N*m.size), part+"-ms")
	}
	_, peak := m.usage()
	m.b.ReportMetric(peak, "peak-MB")
}

// download returns the path of a site's zip.
func (m *meter) download(site string, class []pupil) string {
	all := tree{}
	for _, p := range class {
		layouts[site](all, p)
	}
	return tree{"download.zip": all.zip(m.b)}.write(m.b) + "/download.zip"
}

func (m *meter) reading(site string, class []pupil) {
	path := m.download(site, class)
	kind := newFakeGrader().Wants()
	m.measure("read-"+site, func() error {
		list, err := roster.Open(path, roster.Options{})
		require.NoError(m.b, err)
		require.Len(m.b, list.Students, m.size)
		for _, student := range list.Students {
			_, err := list.Load(student, kind)
			require.NoError(m.b, err)
		}
		return list.Close()
	})
}

// runs measures whole runs, with Moodle's worksheet, whose feedback is the larger.
func (m *meter) runs(class []pupil) {
	var sheet strings.Builder
	sheet.WriteString("Identifier,Full name,Status,Grade,Maximum Grade,Can be changed,Last modified\n")
	for _, p := range class {
		fmt.Fprintf(&sheet, "Participant %d,%s,Submitted,,20,Yes,-\n", p.id, p.name)
	}
	teacher := newTeacher(m.b)
	defer os.RemoveAll(teacher.dir)
	teacher.grader.rules = rules.All()
	run := func(part string, students []pupil) {
		path := m.download("moodle", students)
		m.measure(part, func() error {
			teacher.exportAll(sheet.String())
			_, err := teacher.try(m.b.Context(), path)
			return err
		})
	}
	run("first-run", class)
	run("rerun", class)
	run("late-run", class[:1])
	m.parts(teacher, class)
}

// parts measures the steps of a run one by one, on the folder that it left.
func (m *meter) parts(teacher *teacher, class []pupil) {
	var folder *folder
	var rows []*row
	var records []*record
	m.measure("records", func() (err error) {
		folder, err = openFolder(teacher.dir, teacher.book)
		require.NoError(m.b, err)
		records, _ = folder.others(nil)
		rows = folder.course.allRows(records)
		return nil
	})
	defer folder.ledger.close()
	m.measure("copies", func() error {
		for _, p := range class {
			likeness.Fingerprint([]string{p.files["retry.go"]})
		}
		markSameCode(rows, published)
		return nil
	})
	m.measure("feedback", func() error { return inParallel(m.b.Context(), records, folder.refreshFeedback) })
	job := &Job{Grader: teacher.grader, Dir: teacher.dir}
	m.measure("tables", func() error {
		_, err := job.publish(folder, records)
		return err
	})
	job.Book = teacher.book
	m.measure("upload", func() error {
		_, err := job.writeUpload(folder, rows)
		return err
	})
}
