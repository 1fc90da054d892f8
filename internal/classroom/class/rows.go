package class

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/result"
)

// A course is who is enrolled, by the last export that was given. It is empty if none was.
type course struct {
	Site   roster.Site        `json:"site"`
	People []gradebook.Person `json:"people"`

	byID    map[string]*gradebook.Person
	byLabel map[string][]*gradebook.Person
}

func (c *course) index() {
	c.byID = map[string]*gradebook.Person{}
	c.byLabel = map[string][]*gradebook.Person{}
	for i, person := range c.People {
		c.byID[person.ID] = &c.People[i]
		for _, label := range slices.Compact(slices.Clone(person.Labels)) {
			c.byLabel[lettersOf(label)] = append(c.byLabel[lettersOf(label)], &c.People[i])
		}
	}
	delete(c.byLabel, "")
}

// lettersOf sets aside what a site changes to make a file's name.
func lettersOf(name string) string { return unsafeInName.ReplaceAllString(name, "") }

// A row is a student, with their hand-in if they have one.
type row struct {
	overview.Student
	record *record
	person *gradebook.Person // nil if the export does not have them
	stem   string
	team   string // the same for those who handed in together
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
	if len(members) == 0 || person != nil && lettersOf(person.Name) == lettersOf(student.Name) {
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
		for _, label := range person.Labels { // Moodle may give each member a copy, as Group-Name
			if lettersOf(label) != "" && lettersOf(label+person.Name) == lettersOf(student.Name) {
				r.team = "group " + label
			}
		}
	}
	r.Name = result.Plain(r.Name, longestCell)
	r.ID = result.Plain(r.ID, longestCell)
	if student.Site == roster.Canvas {
		r.Late = strconv.FormatBool(student.Late)
	}
	r.Note = result.Plain(strings.Join(from.notes(person != nil), ". "), longestCell)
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

// toCheck says why a mark should wait for the teacher, if it should.
func (r *record) toCheck() string {
	switch {
	case r.Result == nil:
		return "the grader failed: " + r.Error
	case len(r.Result.Problems) > 0:
		return firstProblem(r.Result)
	case r.Result.MaxScore == 0:
		return "this machine could check none of the rules"
	case r.Result.Status == result.Passed: // no other file could do better
		return ""
	}
	return r.Doubt
}

func firstProblem(r *result.Result) string {
	switch p := r.Problems[0]; {
	case p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
	case p.File != "":
		return p.File + ": " + p.Message
	default:
		return p.Message
	}
}

func (r *record) notes(named bool) []string {
	notes := []string{r.Student.Note, r.Error}
	if r.Result != nil && len(r.Result.Problems) > 0 {
		notes = append(notes, firstProblem(r.Result))
	}
	if r.Result != nil {
		notes = append(notes, fixNotes(r.Result)...)
		notes = append(notes, r.Result.Notes...)
		if names := PassedOver(r.Result); names != "" {
			notes = append(notes, "passed over: "+names)
		}
	}
	if r.Student.Garbled && !named {
		notes = append(notes, "the name may be garbled")
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// PassedOver lists the files that were not graded.
func PassedOver(r *result.Result) string {
	var names []string
	for _, file := range r.Submission.PassedOver {
		names = append(names, file.File)
	}
	return strings.Join(names, ", ")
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
	slices.SortStableFunc(rows, func(a, b *row) int {
		byName := cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		byKey := cmp.Compare(a.record.Student.Key, b.record.Student.Key)
		return cmp.Or(byName, cmp.Compare(a.ID, b.ID), byKey)
	})
	return rows
}

// notices says what is amiss with names and ids.
func (c *course) notices(rows []*row) []string {
	var unmatched, garbled []string
	for _, r := range rows {
		if r.person == nil && c.Site != "" {
			unmatched = append(unmatched, fmt.Sprintf("%s (%s)", r.Name, cmp.Or(r.ID, "no id")))
		}
		if r.person == nil && r.record.Student.Garbled {
			garbled = append(garbled, r.Name)
		}
	}
	var notices []string
	if len(unmatched) > 0 {
		notices = append(notices, "These hand-ins match nobody in the gradebook, so no mark goes back for them: "+
			strings.Join(unmatched, "; ")+".")
	}
	if len(garbled) > 0 {
		notices = append(notices, "These names were not stored as Unicode (UTF-8), and are probably garbled: "+
			strings.Join(garbled, "; ")+". Unpack the download on the computer that made it, and grade that folder.")
	}
	return notices
}
