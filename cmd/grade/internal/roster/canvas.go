package roster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"example.com/retrykata/cmd/grade/internal/submission"
)

const canvasTail = `_(?:(\d+)_(.+)|((?:text|link)\.html))$`

var (
	canvasNamed     = regexp.MustCompile(`^(.*?)(_LATE)?_(\d+)` + canvasTail)
	canvasAnonymous = regexp.MustCompile(`^()(LATE_)?anon_([0-9A-Za-z]+)` + canvasTail)
)

type canvasUpload struct {
	name, id   string
	late       bool
	attachment int // grows with time; 0 for a typed answer
	entry      submission.Entry
}

func parseCanvas(it item) *canvasUpload {
	match := canvasAnonymous.FindStringSubmatch(it.name)
	if match == nil {
		match = canvasNamed.FindStringSubmatch(it.name)
	}
	if match == nil || it.children != nil {
		return nil
	}
	upload := &canvasUpload{name: cmp.Or(match[1], "anon"), late: match[2] != "", id: match[3], entry: it.file}
	upload.attachment, _ = strconv.Atoi(match[4])
	upload.entry.Path = match[5] + match[6]
	return upload
}

func canvas(items []item) (students []Student, rest []item, err error) {
	byStudent, claimed := map[string][]*canvasUpload{}, 0
	for _, it := range items {
		upload := parseCanvas(it)
		if upload == nil {
			rest = append(rest, it)
			continue
		}
		key := "canvas/" + upload.name + "/" + upload.id
		if slices.ContainsFunc(byStudent[key], func(u *canvasUpload) bool { return u.attachment == upload.attachment && u.attachment != 0 }) {
			return nil, items, nil // names such as lab_3_2027_ann.go only look like Canvas's
		}
		byStudent[key], claimed = append(byStudent[key], upload), claimed+1
	}
	if claimed < len(rest) {
		return nil, items, nil
	}
	for key, uploads := range byStudent {
		students = append(students, canvasStudent(key, uploads))
	}
	return students, rest, nil
}

func canvasStudent(key string, uploads []*canvasUpload) Student {
	slices.SortStableFunc(uploads, func(a, b *canvasUpload) int { return b.attachment - a.attachment })
	student := Student{Name: uploads[0].name, ID: uploads[0].id, Late: uploads[0].late, Key: key}
	current := make([]submission.Entry, len(uploads))
	for i, upload := range uploads {
		current[i] = upload.entry
	}
	if len(uploads) > 1 {
		var replaced []submission.Entry
		if current, replaced = submission.Current(current); len(replaced) > 0 {
			student.Note = fmt.Sprintf("the newest of %d uploads counts: %s", len(uploads), current[0].Path)
		}
	}
	student.entries = func() ([]submission.Entry, error) { return current, nil }
	return student
}
