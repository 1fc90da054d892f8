package gradebook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/retrykata/internal/classroom/roster"
)

// participant is "Participant 5821", in any language.
var participant = regexp.MustCompile(`^\pL[\pL\pM\pZ'’/:*_.()#-]*(\d+)$`)

// The identifier, the status and the grade come before the maximum.
const firstMaximum = 3

// moodle reads the rows as Moodle's worksheet, or returns errUnknown.
func moodle(rows []row, wanted string) (*Book, error) {
	isStudent := func(r row) bool { return participant.MatchString(r.at(0)) && r.filled() > firstMaximum }
	first := slices.IndexFunc(rows, isStudent)
	if first < 1 {
		return nil, errUnknown
	}
	header := slices.MaxFunc(rows[:first], func(a, b row) int { return a.filled() - b.filled() }) // not a title
	for header.at(len(header)-1) == "" {
		header = header[:len(header)-1]
	}
	if len(header) <= firstMaximum+1 {
		return nil, errUnknown
	}
	students := slices.DeleteFunc(slices.Clone(rows[first:]), func(r row) bool { return !isStudent(r) })
	maximumAt := maximumColumn(students, len(header))
	if maximumAt < 0 {
		return nil, errors.New("it has no Grade column followed by one Maximum Grade for all; " +
			"grade the assignment in points, not on a scale, and keep the worksheet's columns as they are")
	}

	book := &Book{Site: roster.Moodle, markAt: maximumAt - 1, Column: header.at(maximumAt - 1)}
	if wanted != "" && !strings.EqualFold(wanted, book.Column) {
		return nil, fmt.Errorf("a Moodle worksheet has one assignment, in %q; leave --column out", book.Column)
	}
	var err error
	book.Maximum, book.decimal, err = maximumOf(students[0].at(maximumAt))
	if err != nil {
		return nil, err
	}
	if book.Column == "Grade" { // a spreadsheet's decimal comma means nothing to an English site
		book.decimal = "."
	}
	book.head = [][]string{trimmed(header, len(header))}
	for _, r := range students {
		book.People = append(book.People, moodlePerson(r, len(header), book.markAt))
	}
	return book, nil
}

// moodlePerson keeps the whole row, since an empty comment would erase the one on the site.
func moodlePerson(r row, width, markAt int) Person {
	person := Person{
		ID:   participant.FindStringSubmatch(r.at(0))[1],
		Name: r.at(1),
		Mark: markOf(r.at(markAt)),
		row:  trimmed(r, width),
	}
	if markAt < firstMaximum || person.Name == "" { // marking is anonymous
		person.Name = r.at(0)
	}
	for column := 1; column < markAt; column++ {
		person.row[column] = asText(r.at(column))
	}
	// The status is followed by the group and the marker, where there are any.
	for column := max(markAt-2, 2); column < markAt; column++ {
		person.Labels = append(person.Labels, r.at(column))
	}
	return person
}

func trimmed(r row, width int) []string {
	cells := make([]string, width)
	for column := range cells {
		cells[column] = r.at(column)
	}
	return cells
}

// maximumColumn finds the last column with one number for all, after marks and
// before words ("Yes"). The date of the grade comes later still.
func maximumColumn(students []row, width int) int {
	for column := width - 3; column >= firstMaximum; column-- {
		misfit := func(r row) bool {
			sameNumber := isNumber(r.at(column)) && r.at(column) == students[0].at(column)
			return !sameNumber || !strings.ContainsFunc(r.at(column+1), unicode.IsLetter)
		}
		afterMark := func(r row) bool { return markOf(r.at(column-1)) == "" || isNumber(r.at(column-1)) }
		if !slices.ContainsFunc(students, misfit) && slices.ContainsFunc(students, afterMark) {
			return column
		}
	}
	return -1
}
