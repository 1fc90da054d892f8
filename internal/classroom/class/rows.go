package class

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/result"
)

// A row is a student, with their hand-in if they have one.
type row struct {
	overview.Student
	record *record
	person *gradebook.Person // nil if the export does not have them
	stem   string            // of their feedback
	team   string            // the same for those who handed in together
}

// rowsOf returns one row or, for a Moodle group's hand-in, one for each member.
func (c *course) rowsOf(r *record) []*row {
	student := r.Student
	if student.Site != c.Site {
		return []*row{newRow(r, nil, r.Stem)}
	}
	// A group's number can also be some participant's, so the name goes first.
	person := c.byID[student.ID]
	members := c.byLabel[lettersOf(student.Name)]
	isOnePerson := person != nil && lettersOf(person.Name) == lettersOf(student.Name)
	if isOnePerson || len(members) == 0 {
		return []*row{newRow(r, person, r.Stem)}
	}
	var rows []*row
	for _, member := range members {
		rows = append(rows, newRow(r, member, stemOf(member.Name, member.ID, r.Slot)))
	}
	return rows
}

const longestCell = 600

func newRow(from *record, person *gradebook.Person, stem string) *row {
	student := from.Student
	r := &row{record: from, person: person, stem: stem, team: cmp.Or(student.Team, from.Slot)}
	r.Name = student.Name
	r.ID = student.ID
	r.Aliases = []string{student.Name}
	if person != nil {
		r.Name = person.Name
		r.ID = person.ID
		r.team = cmp.Or(groupOf(person, student), r.team)
	}
	r.Name = result.Plain(r.Name, longestCell)
	r.ID = result.Plain(r.ID, longestCell)
	if student.Site == roster.Canvas {
		r.Late = strconv.FormatBool(student.Late)
	}
	r.Note = result.Plain(from.note(person != nil), longestCell)
	r.ByHand = result.Plain(from.toCheck(), longestCell)
	r.Status = overview.Error
	if from.Result != nil {
		named := *from.Result
		named.Submission.Name = r.Name
		r.Result = &named
		r.Status = named.Status
		r.Page = stem + ".html"
	}
	return r
}

// groupOf is empty unless the hand-in is a member's copy of a group's, which Moodle names Group-Name.
func groupOf(person *gradebook.Person, student roster.Student) string {
	for _, label := range person.Labels {
		if lettersOf(label) != "" && lettersOf(label+person.Name) == lettersOf(student.Name) {
			return "group " + label
		}
	}
	return ""
}

// allRows returns the whole class by name, with those who handed nothing in.
func (c *course) allRows(records []*record) []*row {
	var rows []*row
	handIns := map[*gradebook.Person]int{}
	for _, r := range records {
		for _, each := range c.rowsOf(r) {
			rows = append(rows, each)
			handIns[each.person]++
		}
	}
	for _, r := range rows {
		if r.person != nil && handIns[r.person] > 1 {
			r.ByHand = fmt.Sprintf("%d hand-ins belong to this student", handIns[r.person])
		}
	}
	for i, person := range c.People {
		if handIns[&c.People[i]] == 0 {
			name := result.Plain(person.Name, longestCell)
			absent := overview.Student{Name: name, ID: person.ID, Status: overview.Missing}
			rows = append(rows, &row{Student: absent, record: &record{}, person: &c.People[i]})
		}
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return roster.Compare(a.sortsAs(), b.sortsAs()) })
	return rows
}

func (r *row) sortsAs() roster.Student {
	return roster.Student{Name: r.Name, ID: r.ID, Key: r.record.Student.Key}
}
