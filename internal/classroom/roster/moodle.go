package roster

import (
	"cmp"
	"regexp"
)

// moodleName gives the name, the id and, unless it is a folder's, the file. The default group has no id.
var moodleName = regexp.MustCompile(`^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$`)

// moodle takes a folder or some flat files for each participant, for each kind of submission.
func moodle(items []item) (students []Student, rest []item) {
	for _, it := range items {
		match := moodleName.FindStringSubmatch(it.name)
		if match == nil {
			rest = append(rest, it)
			continue
		}
		student := Student{Name: match[1], ID: match[2], Site: Moodle}
		student.Key = "moodle/" + student.Name + "/" + student.ID
		student.Uploads = []Upload{it.as(cmp.Or(match[3], it.name))}
		students = append(students, student)
	}
	return merged(students), rest
}
