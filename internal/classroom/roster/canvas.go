package roster

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Both end in four groups: the user's id, then the attachment's id and its name, or else a typed answer's name.
var (
	canvasAnonymous = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
	canvasTail      = regexp.MustCompile(`^_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
)

// A reading is one way to split name[_LATE]_userid_attachmentid_file.
type reading struct {
	name, id string
	late     bool
	upload   Upload // with no attachment if it was typed
}

func (r reading) key() string { return "canvas/" + r.name + "/" + r.id }

// canvasReadings gives several if the name ends in a number (group_1) or the file starts with one.
func canvasReadings(it item) []reading {
	newReading := func(name string, late bool, tail []string) reading {
		upload := it.as(tail[2] + tail[3])
		upload.Attachment = tail[1]
		return reading{name: cmp.Or(name, "anon"), id: tail[0], late: late, upload: upload}
	}
	anonymous := canvasAnonymous.FindStringSubmatch(it.name)
	if anonymous != nil {
		return []reading{newReading("", anonymous[1] != "", anonymous[2:])}
	}
	var readings []reading
	for i := range it.name {
		match := canvasTail.FindStringSubmatch(it.name[i:])
		if match == nil {
			continue
		}
		name, late := strings.CutSuffix(it.name[:i], "_LATE")
		if late {
			return []reading{newReading(name, true, match[1:])}
		}
		readings = append(readings, newReading(name, false, match[1:]))
	}
	return readings
}

// canvas takes all of a student's files as one hand-in, since Canvas gives only the current attempt.
func canvas(items []item, knownIDs map[string]bool) (students []Student, rest []item) {
	var files [][]reading
	for _, it := range items {
		readings := canvasReadings(it)
		if len(readings) > 0 && !it.isFolder {
			files = append(files, readings)
		}
	}
	usual := usualOf(files)
	for _, readings := range files {
		r := usual.choose(readings, knownIDs)
		student := Student{Name: r.name, ID: r.id, Site: Canvas, Late: r.late, Key: r.key()}
		student.Uploads = []Upload{r.upload}
		for _, other := range readings {
			student.OtherKeys = append(student.OtherKeys, other.key())
		}
		students = append(students, student)
	}
	// Names such as lab_3_2027_ann.go and lab_3_2027_bo.go only look like Canvas's.
	students = slices.DeleteFunc(merged(students), repeatsAnAttachment)
	claimed := map[string]bool{}
	for _, student := range students {
		for _, upload := range student.Uploads {
			claimed[upload.Path] = true
		}
	}
	if 2*len(claimed) < len(items) { // so few fit only by chance
		return nil, items
	}
	return students, slices.DeleteFunc(slices.Clone(items), func(it item) bool { return claimed[it.path] })
}

func repeatsAnAttachment(student Student) bool {
	seen := map[string]bool{}
	for _, upload := range student.Uploads {
		if seen[upload.Attachment] && upload.Attachment != "" {
			return true
		}
		seen[upload.Attachment] = true
	}
	return false
}

// usualIDs are the median sizes of the ids in names with only one reading. They are 0 if there are none.
type usualIDs struct{ user, attachment float64 }

func sizeOf(id string) float64 {
	number, _ := strconv.ParseFloat(id, 64) // an anonymous id is never compared
	return math.Log(number + 2)
}

func usualOf(files [][]reading) usualIDs {
	var users, attachments []float64
	for _, readings := range files {
		if len(readings) == 1 && readings[0].upload.Attachment != "" {
			users = append(users, sizeOf(readings[0].id))
			attachments = append(attachments, sizeOf(readings[0].upload.Attachment))
		}
	}
	if len(users) == 0 {
		return usualIDs{}
	}
	slices.Sort(users)
	slices.Sort(attachments)
	return usualIDs{user: users[len(users)/2], attachment: attachments[len(users)/2]}
}

// choose prefers an id from the gradebook, and then ids like the classmates'. A site numbers its uploads in order.
func (u usualIDs) choose(readings []reading, knownIDs map[string]bool) reading {
	known := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return !knownIDs[r.id] })
	if len(known) > 0 {
		readings = known
	}
	if u == (usualIDs{}) {
		const longestGroupNumber = 2
		plausible := slices.IndexFunc(readings, func(r reading) bool { return len(r.id) > longestGroupNumber })
		return readings[max(plausible, 0)]
	}
	distance := func(r reading) float64 {
		apart := math.Abs(sizeOf(r.id) - u.user)
		if r.upload.Attachment != "" {
			apart += math.Abs(sizeOf(r.upload.Attachment) - u.attachment)
		}
		return apart
	}
	return slices.MinFunc(readings, func(a, b reading) int { return cmp.Compare(distance(a), distance(b)) })
}
