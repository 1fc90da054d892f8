package roster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/retrykata/cmd/grade/internal/submission"
)

type gradescopeEntry struct {
	Created    string `yaml:":created_at"`
	Submitters []struct {
		Name  string `yaml:":name"`
		SID   string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
}

// created is the zero time if the export gives none that can be read.
func (e gradescopeEntry) created() time.Time {
	for _, layout := range []string{"2006-01-02 15:04:05.999999999 Z07:00", time.RFC3339} {
		if at, err := time.Parse(layout, e.Created); err == nil {
			return at
		}
	}
	return time.Time{}
}

// gradescope gives a row to each submitter in the metadata, so every member of a group has one.
func gradescope(items []item) (students []Student, rest []item, err error) {
	at := slices.IndexFunc(items, func(it item) bool { return it.name == "submission_metadata.yml" })
	if at < 0 {
		return nil, items, nil
	}
	var metadata map[string]gradescopeEntry
	data, err := items[at].read()
	if err == nil {
		err = yaml.Unmarshal(data, &metadata)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reading submission_metadata.yml: %w", err)
	}
	folders := map[string]item{}
	for _, it := range slices.Delete(items, at, at+1) {
		if folders[it.name] = it; len(metadata[it.name].Submitters) == 0 {
			rest = append(rest, it)
		}
	}

	newestFirst := slices.SortedFunc(maps.Keys(metadata), func(a, b string) int {
		return cmp.Or(metadata[b].created().Compare(metadata[a].created()), len(b)-len(a), cmp.Compare(b, a))
	})
	uploads := map[string][]string{}
	for _, folder := range newestFirst {
		for _, who := range metadata[folder].Submitters {
			// A name alone does not make two submitters one person.
			key := "gradescope/" + who.Name + "/" + cmp.Or(who.SID, who.Email, folder)
			if uploads[key] = append(uploads[key], folder); len(uploads[key]) > 1 {
				continue
			}
			student := Student{Name: cmp.Or(who.Name, who.Email, folder), ID: who.SID, Key: key, entries: folders[folder].entries}
			if student.entries == nil {
				student.entries = func() ([]submission.Entry, error) { return nil, nil }
			}
			students = append(students, student)
		}
	}
	for i, student := range students {
		if all := uploads[student.Key]; len(all) > 1 {
			students[i].Note = fmt.Sprintf("the newest of %d uploads counts: %s", len(all), all[0])
		}
	}
	return students, rest, nil
}
