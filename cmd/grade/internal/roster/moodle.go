package roster

import (
	"cmp"
	"regexp"

	"example.com/retrykata/cmd/grade/internal/submission"
)

var moodleName = regexp.MustCompile(`^(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)$`)

// moodle takes a folder or some flat files for each participant, for each kind of submission.
func moodle(items []item) (students []Student, rest []item, err error) {
	parts := map[string][]item{}
	for _, it := range items {
		match := moodleName.FindStringSubmatch(it.name)
		if match == nil {
			rest = append(rest, it)
			continue
		}
		if it.children == nil {
			it.file.Path = cmp.Or(match[3], it.name)
			it = fileItem(it.file)
		}
		key := "moodle/" + match[1] + "/" + match[2]
		if parts[key] = append(parts[key], it); len(parts[key]) > 1 {
			continue
		}
		students = append(students, Student{Name: match[1], ID: match[2], Key: key, entries: func() (all []submission.Entry, err error) {
			for _, part := range parts[key] {
				entries, err := part.entries()
				if err != nil {
					return nil, err
				}
				all = append(all, entries...)
			}
			return all, nil
		}})
	}
	return students, rest, nil
}
