package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/grader/rules"
)

// statusError is a fault of the grader's. It has no score.
const statusError result.Status = "error"

// A Student is one row of a class's reports.
type Student struct {
	Name, ID string
	Late     bool
	Note     string
	Page     string // the feedback page, relative to the overview

	Status result.Status
	Score  int
	Hash   string
	Stages []result.Stage
	Next   string // the first rule to fix
	points []int  // by rule
}

// Graded reports whether the student has a score.
func (s Student) Graded() bool { return s.Status != statusError }

// A Class collects results, from any goroutine, and keeps little of each.
type Class struct {
	rules []rules.Rule

	mu       sync.Mutex
	students []Student
	misses   map[string]*miss // by rule
}

// NewClass makes room for a number of students.
func NewClass(graded []rules.Rule, size int) *Class {
	return &Class{rules: graded, students: make([]Student, size), misses: map[string]*miss{}}
}

// Add fills row i from a result.
func (c *Class) Add(i int, s Student, r *result.Result) {
	s.Status, s.Score, s.Hash, s.Stages = r.Status, r.Score, r.Submission.Hash, r.Stages
	for _, rule := range r.Rules {
		s.points = append(s.points, rule.Points)
	}
	if len(r.FixOrder) > 0 {
		s.Next = r.FixOrder[0]
	}
	if len(r.Problems) > 0 {
		s.addNote(strings.TrimPrefix(place(r.Problems[0])+": "+r.Problems[0].Message, ": "))
	}
	for _, note := range r.Notes {
		s.addNote(note)
	}
	c.set(i, s, r.ToFix())
}

// AddError fills row i for a student whom the grader failed to grade.
func (c *Class) AddError(i int, s Student, err error) {
	s.Status = statusError
	s.addNote(err.Error())
	c.set(i, s, nil)
}

func (s *Student) addNote(note string) { s.Note = strings.TrimPrefix(s.Note+". "+note, ". ") }

func (c *Class) set(i int, s Student, open []result.Rule) {
	s.Name, s.ID, s.Note = result.Plain(s.Name, 400), result.Plain(s.ID, 400), result.Plain(s.Note, 600)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.students[i] = s
	for _, rule := range open {
		if c.misses[rule.ID] == nil {
			c.misses[rule.ID] = &miss{ID: rule.ID, ways: map[string]*way{}}
		}
		c.misses[rule.ID].add(rule)
	}
}

// Errors counts the students with no score.
func (c *Class) Errors() (n int) {
	for _, s := range c.students {
		if !s.Graded() {
			n++
		}
	}
	return n
}

// formulaStart finds what a spreadsheet would run, also where it splits cells at semicolons.
var formulaStart = regexp.MustCompile(`(^|;)([\s\pZ"]*[-+=@＝＋－＠])`)

// CSV writes the gradebook.
func (c *Class) CSV(w io.Writer) error {
	header := []string{"student", "id", "status", "score", "max_score"}
	for _, group := range rules.ByStage(c.rules) {
		header = append(header, string(group.Stage))
	}
	header = append(header, rules.IDs(c.rules)...)
	records := [][]string{append(header, "late", "hash", "note", "feedback")}

	for _, s := range c.students {
		record := []string{s.Name, s.ID, string(s.Status), "", strconv.Itoa(rules.Points(c.rules))}
		if s.Graded() {
			record[3] = strconv.Itoa(s.Score)
		}
		for _, stage := range s.Stages {
			record = append(record, strconv.Itoa(stage.Score))
		}
		for _, points := range s.points {
			record = append(record, strconv.Itoa(points))
		}
		record = append(record, make([]string, len(header)-len(record))...)
		record = append(record, strconv.FormatBool(s.Late), s.Hash, s.Note, s.Page)
		for i, cell := range record {
			record[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
		}
		records = append(records, record)
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil { // or Excel does not read it as UTF-8
		return err
	}
	sheet := csv.NewWriter(w)
	sheet.UseCRLF = true
	return sheet.WriteAll(records)
}
