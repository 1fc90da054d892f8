package roster

import (
	"cmp"
	"regexp"
)

// The default group has no id.
var moodleName = regexp.MustCompile(`^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$`)

// moodle takes a folder or some flat files for each participant, for each kind of submission.
func moodle(items []item) (students []Student, rest []item) {
	places := map[string]int{}
	for _, it := range items {
		match := moodleName.FindStringSubmatch(it.name)
		if match == nil {
			rest = append(rest, it)
			continue
		}
		name, id, file := match[1], match[2], match[3]
		key := "moodle/" + name + "/" + id
		place, seen := places[key]
		if !seen {
			place = len(students)
			places[key] = place
			students = append(students, Student{Name: name, ID: id, Site: Moodle, Key: key})
		}
		students[place].Uploads = append(students[place].Uploads, it.as(cmp.Or(file, it.name)))
	}
	return students, rest
}
