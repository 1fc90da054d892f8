package roster

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
)

const gradescopeMetadata = "submission_metadata.yml"

// A gradescopeEntry is what the metadata says of one submission's folder.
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
		at, err := time.Parse(layout, e.Created)
		if err == nil {
			return at
		}
	}
	return time.Time{}
}

// documentMark ends or starts a YAML document. Some exports have one between entries.
var documentMark = regexp.MustCompile(`(?m)^(\.\.\.|---)[ \t\r]*$`)

func readMetadata(download fs.FS, name string) (map[string]gradescopeEntry, error) {
	const largest = 64 << 20
	file, err := download.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > largest {
		return nil, fmt.Errorf("it is larger than %d MB", largest>>20)
	}
	return parseMetadata(documentMark.ReplaceAll(data, nil))
}

// parseMetadata decodes an entry at a time. To fill a map, yaml would compare every key with every other.
func parseMetadata(data []byte) (map[string]gradescopeEntry, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, err
	}
	metadata := map[string]gradescopeEntry{}
	if len(document.Content) == 0 {
		return metadata, nil
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode {
		return metadata, top.Decode(&metadata) // which accepts only an empty document
	}
	for pair := range slices.Chunk(top.Content, 2) {
		folder := pair[0].Value
		if _, twice := metadata[folder]; twice {
			return nil, fmt.Errorf("line %d: %q is listed twice", pair[0].Line, folder)
		}
		var entry gradescopeEntry
		if err := pair[1].Decode(&entry); err != nil {
			return nil, err
		}
		metadata[folder] = entry
	}
	return metadata, nil
}

// newestFirst returns the folders by time and, where that does not tell, by their number.
func newestFirst(metadata map[string]gradescopeEntry) []string {
	created := map[string]time.Time{}
	for folder, entry := range metadata {
		created[folder] = entry.created()
	}
	return slices.SortedFunc(maps.Keys(metadata), func(a, b string) int {
		return cmp.Or(created[b].Compare(created[a]), len(b)-len(a), cmp.Compare(b, a))
	})
}

// gradescope gives a row to each submitter in the metadata, so every member of a group has one.
func gradescope(download fs.FS, items []item) (students []Student, rest []item, err error) {
	at := slices.IndexFunc(items, func(it item) bool { return it.name == gradescopeMetadata })
	if at < 0 {
		return nil, items, nil
	}
	metadata, err := readMetadata(download, items[at].path)
	if err != nil {
		return nil, nil, fmt.Errorf("reading %s: %w", gradescopeMetadata, err)
	}
	uploads := map[string][]Upload{}
	for _, it := range slices.Delete(items, at, at+1) {
		if len(metadata[it.name].Submitters) == 0 {
			rest = append(rest, it)
		}
		uploads[it.name] = []Upload{it.as(it.name)}
	}

	times := map[string]int{}
	for _, folder := range newestFirst(metadata) {
		for _, who := range metadata[folder].Submitters {
			// A name alone does not make two submitters one person.
			key := "gradescope/" + who.Name + "/" + cmp.Or(who.SID, who.Email, folder)
			times[key]++
			if times[key] == 1 {
				students = append(students, Student{
					Name:    cmp.Or(who.Name, who.Email, folder),
					ID:      who.SID,
					Site:    Gradescope,
					Team:    folder,
					Key:     key,
					Uploads: uploads[folder],
				})
			}
		}
	}
	for i, student := range students {
		if times[student.Key] > 1 {
			students[i].Note = fmt.Sprintf("the newest of %d uploads counts: %s", times[student.Key], student.Team)
		}
	}
	return students, rest, nil
}
