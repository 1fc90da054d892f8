package browser

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/files"
)

const attack = `<script>window.attacked = true</script><img src=x onerror="window.attacked = true">`

// download is Gradescope's, for seven students with a story each and ten pairs who share a broken file.
// A student's id is their place in it, from 1.
func download() files.Set {
	type student struct{ name, source string }
	edited := func(edit string) string { return corpus.Edit(edit).Source }
	const giveUp = "- !p.retryable(err) {\n- return zero, err\n+ !p.retryable(err) {\n+ return zero, "
	students := []student{
		{attack, edited("- var zero T\n+ var zero T\n+ panic(`" + attack + "`)")},
		{"Ejemplo García", corpus.Reference()},
		{"Wrapford Capsample", edited("- p.Attempts = 3\n+ p.Attempts = 4")},
		{"Uncapped", edited("- limit := float64(p.MaxDelay)\n+ limit := 1e18")},
		{"Fieldless", strings.ReplaceAll(corpus.Reference(), "MaxDelay", "ceiling")},
		{"Zebulon Joiner", edited(giveUp + `errors.Join(errors.New("Zebulon"), errors.New("quit")) // Zebulon's own`)},
		{"Jittery", edited("- rand.Float64()\n+ 1.262*rand.Float64()")},
	}
	for i := range 10 {
		copier := student{"Pair", fmt.Sprint("package retry\nfunc Do(", i)}
		students = append(students, copier, copier)
	}

	const entry = "submission_%d: {':submitters': [{':name': '%s', ':sid': %[1]d}]}\n"
	set := files.Set{}
	var metadata []byte
	for i, s := range students {
		set[fmt.Sprintf("submission_%d/retry.go", i+1)] = []byte(s.source)
		metadata = fmt.Appendf(metadata, entry, i+1, s.name)
	}
	set["submission_metadata.yml"] = metadata
	return set
}

// marks is a marks folder.
type marks struct {
	dir  string
	rows []map[string]string // of grades.csv, by column
}

// gradeClass builds the command, and has it grade the download.
func gradeClass(t *testing.T) marks {
	grade := filepath.Join(t.TempDir(), "grade.exe") // any system runs it under this name
	run(t, "go", "build", "-C", "../../..", "-o", grade, "./cmd/grade")
	class := t.TempDir()
	require.NoError(t, download().Write(class))
	m := marks{dir: t.TempDir()}
	run(t, grade, "class", class, "--out", m.dir)

	text := strings.TrimPrefix(m.read(t, "grades.csv"), "\uFEFF")
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		m.rows = append(m.rows, row)
	}
	return m
}

func run(t *testing.T, name string, args ...string) {
	printed, err := exec.Command(name, args...).CombinedOutput()
	require.NoError(t, err, "%s", printed)
}

func (m marks) read(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join(m.dir, name))
	require.NoError(t, err)
	return string(data)
}

// whoHas returns the ids with a value in a column.
func (m marks) whoHas(column, value string) (ids []string) {
	for _, row := range m.rows {
		if row[column] == value {
			ids = append(ids, row["id"])
		}
	}
	return ids
}

func (m marks) pageOf(id string) string {
	at := slices.IndexFunc(m.rows, func(row map[string]string) bool { return row["id"] == id })
	return m.rows[at]["feedback"]
}
