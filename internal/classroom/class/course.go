package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/roster"
)

// A course is who is enrolled, by the last export that was given. It is empty if none was.
type course struct {
	Site   roster.Site        `json:"site"`
	People []gradebook.Person `json:"people"`

	byID    map[string]*gradebook.Person
	byLabel map[string][]*gradebook.Person
}

// openCourse takes the course from the export or, if that is nil, from the file that an earlier run left.
func openCourse(path string, book *gradebook.Book) (*course, error) {
	c := &course{}
	if book != nil {
		c.Site = book.Site
		c.People = book.People
	} else if _, err := readJSON(path, c); err != nil {
		return nil, err
	}
	c.index()
	return c, nil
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
