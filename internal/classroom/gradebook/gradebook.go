// Package gradebook reads Canvas's gradebook export or Moodle's grading
// worksheet, and writes the marks and feedback that those sites import.
//
// Headers and numbers follow the teacher's language, so columns are known by their place and content.
package gradebook

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/internal/classroom/roster"
)

// A Book is one assignment's column of an export.
type Book struct {
	Site    roster.Site
	Column  string
	Maximum float64
	People  []Person

	head    [][]string // the rows of the upload that come before the students
	markAt  int        // in a row of the upload
	decimal string     // the mark that the site expects
	bom     string     // as the export had it
}

// A Person is a student as the export gives them.
type Person struct {
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Labels []string `json:"labels,omitempty"` // other cells about them, among which is their group's name
	Mark   string   `json:"-"`                // already there

	row []string // of the upload
}

// Read reads an export. column may be empty if there is only one assignment in it.
func Read(path, column string) (*Book, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	book, err := parse(file, column)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return book, nil
}

var errUnknown = errors.New("this is neither Canvas's gradebook export (Grades, Export) " +
	"nor Moodle's grading worksheet (Download grading worksheet, on the assignment's page), " +
	"with the columns in the site's order")

func parse(file io.Reader, column string) (*Book, error) {
	text, bom, err := decode(file)
	if err != nil {
		return nil, err
	}
	for _, separator := range ",;\t|" {
		rows := split(text, separator)
		book, err := canvas(rows, column)
		if errors.Is(err, errUnknown) {
			book, err = moodle(rows, column)
		}
		if errors.Is(err, errUnknown) {
			continue
		}
		if err != nil {
			return nil, err
		}
		book.bom = bom
		return book, book.dropRepeats()
	}
	return nil, errUnknown
}

// dropRepeats keeps the first row for each id.
func (b *Book) dropRepeats() error {
	marks := map[string]string{}
	var people []Person
	for _, person := range b.People {
		mark, seen := marks[person.ID]
		if seen && mark != person.Mark {
			return fmt.Errorf("id %s has two rows with different marks; keep one", person.ID)
		}
		if !seen {
			marks[person.ID] = person.Mark
			people = append(people, person)
		}
	}
	b.People = people
	return nil
}

// Scale turns a score into a mark for the column, to two decimals.
func (b *Book) Scale(score, most int) string {
	mark := math.Round(100*b.Maximum*float64(score)/float64(most)) / 100
	if score == most || mark > b.Maximum {
		mark = b.Maximum
	}
	return strings.Replace(strconv.FormatFloat(mark, 'f', -1, 64), ".", b.decimal, 1)
}

// WriteSheet writes the file to import, given marks by id. It leaves out
// everybody else, since a site takes a blank cell for a mark to erase.
func (b *Book) WriteSheet(w io.Writer, marks map[string]string) error {
	rows := slices.Clone(b.head)
	for _, person := range b.People {
		mark, marked := marks[person.ID]
		if marked {
			row := slices.Clone(person.row)
			row[b.markAt] = mark
			rows = append(rows, row)
		}
	}
	if _, err := io.WriteString(w, b.bom); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Steps says how to upload the two files.
func (b *Book) Steps(sheet, feedback string) []string {
	if b.Site == roster.Canvas {
		return []string{
			"Grades, Import: choose " + sheet + ", look over the changes, and save them.",
			"The assignment's page, Re-Upload Submissions: choose " + feedback + ".",
		}
	}
	return []string{
		"The assignment's submissions, Upload grading worksheet: choose " + sheet + " (UTF-8, comma), and confirm.",
		"Only then, Upload multiple feedback files in a zip: choose " + feedback + ".",
	}
}
