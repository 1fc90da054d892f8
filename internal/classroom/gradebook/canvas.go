package gradebook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/retrykata/internal/classroom/roster"
)

var (
	assignmentHeader = regexp.MustCompile(`(?s)^(.*?)\s*\((\d+)\)$`)
	// A spreadsheet may give an id decimals or thousands marks.
	canvasID = regexp.MustCompile(`^'?(\d+|\d{1,3}(?:[.,\pZ]\d{3})+)(?:[.,]00?)?$`)
	nonDigit = regexp.MustCompile(`\D`)
)

// canvas reads the rows as Canvas's export, or returns errUnknown.
func canvas(rows []row, wanted string) (*Book, error) {
	top := slices.IndexFunc(rows, func(r row) bool { return r.find("ID") >= 0 && len(r) > 3 })
	if top < 0 {
		return nil, errUnknown
	}
	header := rows[top]
	idAt := header.find("ID")
	if header.find("Section") < 0 && !slices.ContainsFunc(header, assignmentHeader.MatchString) {
		return nil, errUnknown
	}
	repeatsHeader := func(r row) bool { return r.at(idAt) == header.at(idAt) }
	rows = slices.DeleteFunc(slices.Clone(rows[top+1:]), repeatsHeader)
	points := pointsRow(rows, header, idAt)
	if points == nil {
		if len(rows) > 0 && participant.MatchString(rows[0].at(0)) {
			return nil, errUnknown // Moodle's, with an identity column called ID
		}
		return nil, errors.New("it has no assignment with a Points Possible row; export it again from Canvas")
	}
	column, err := chooseColumn(header, points, wanted)
	if err != nil {
		return nil, err
	}

	// The upload has only the columns that Canvas requires, so that it can touch nothing else.
	book := &Book{Site: roster.Canvas, Column: header.at(column), markAt: 3}
	book.head = [][]string{{"Student", "ID", "Section", book.Column}, {"Points Possible", "", "", points.at(column)}}
	book.Maximum, book.decimal, err = maximumOf(points.at(column))
	if err != nil {
		return nil, err
	}
	for _, r := range rows {
		if r.at(idAt) == "" {
			continue
		}
		person, err := canvasPerson(r, header, column)
		if err != nil {
			return nil, err
		}
		book.People = append(book.People, person)
	}
	return book, nil
}

func canvasPerson(r, header row, markAt int) (Person, error) {
	cell := func(title string) string { return r.at(header.find(title)) }
	name := r.at(max(header.find("Student"), 0))
	if header.find("LastName") >= 0 {
		name = cell("LastName") + ", " + cell("FirstName")
	}
	match := canvasID.FindStringSubmatch(cell("ID"))
	if match == nil {
		return Person{}, fmt.Errorf("the ID of %s is %s, not a whole number; export it again", name, cell("ID"))
	}
	id := nonDigit.ReplaceAllString(match[1], "")
	upload := []string{asText(name), id, asText(cell("Section")), ""}
	return Person{ID: id, Name: name, Mark: markOf(r.at(markAt)), row: upload}, nil
}

// pointsRow finds Points Possible, in any language: the row that is nobody's and has a number for an assignment.
func pointsRow(rows []row, header row, idAt int) row {
	for _, r := range rows {
		if r.at(idAt) == "" && len(assignments(header, r)) > 0 {
			return r
		}
	}
	return nil
}

// assignments leaves out totals and notes, which have no id or no points.
func assignments(header, points row) []int {
	var columns []int
	for column := range header {
		if assignmentHeader.MatchString(header.at(column)) && isNumber(points.at(column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// chooseColumn takes an assignment by its header, title or id.
func chooseColumn(header, points row, wanted string) (int, error) {
	all := assignments(header, points)
	wanted = norm.NFC.String(strings.TrimSpace(wanted))
	matching := slices.DeleteFunc(slices.Clone(all), func(column int) bool {
		names := assignmentHeader.FindStringSubmatch(norm.NFC.String(header.at(column)))
		return wanted != "" && row(names).find(wanted) < 0
	})
	if len(matching) == 1 {
		return matching[0], nil
	}
	message := "choose the assignment with --column, by its title or number:"
	if len(matching) == 0 {
		message = fmt.Sprintf("no assignment is called %q; %s", wanted, message)
		matching = all
	}
	for _, column := range matching {
		message += "\n  " + header.at(column)
	}
	return 0, errors.New(message)
}
