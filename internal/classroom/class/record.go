package class

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// A record is all that is kept of one hand-in.
type record struct {
	Slot    string         `json:"slot"` // stands for the student's key, and is the name of the record's file
	Stem    string         `json:"stem"` // the path of their feedback, without .html or .json
	Student roster.Student `json:"student"`
	Rules   []string       `json:"rules"`
	Inputs  string         `json:"inputs"` // the name of its entry in the store

	Result *result.Result `json:"result,omitempty"`
	Error  string         `json:"error,omitempty"` // instead of a result
	Doubt  string         `json:"doubt,omitempty"`

	Fingerprint string   `json:"fingerprint,omitempty"`
	Upload      string   `json:"upload,omitempty"` // that held the answer
	Attachment  string   `json:"attachment,omitempty"`
	Code        []string `json:"code,omitempty"`

	origin origin
}

// An origin is how a record came into this run.
type origin int

const (
	earlier   origin = iota // its hand-in is not in this download
	waiting                 // it is, and has yet to be graded
	unchanged               // an earlier run graded it
	fresh                   // this run did
)

func newRecord(student roster.Student) *record {
	slot := slotOf(student.Key)
	return &record{Slot: slot, Stem: stemOf(student.Name, student.ID, slot), Student: student, origin: waiting}
}

func slotOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x", sum[:5])
}

var unsafeInName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// stemOf is readable, safe on any file system, and no other student's.
func stemOf(name, id, slot string) string {
	short := fmt.Sprintf("%.40s %.15s", name, id)
	readable := strings.Trim(unsafeInName.ReplaceAllString(short, "-"), "-")
	return feedbackDir + "/" + strings.TrimPrefix(readable+"-"+slot, "-")
}

// round needs a result. One from before there were rounds names none.
func (r *record) round() assignment.Round { return cmp.Or(r.Result.Round, assignment.Write) }

// lighten drops the student's code and all that quotes it, so that a large class fits in memory.
// The class's tables need none of that, and [folder.reread] brings it back.
func (r *record) lighten() {
	r.Code = nil
	if r.Result == nil {
		return
	}
	r.Result.Sources = nil
	r.Result.UnfairTests = nil
	for i := range r.Result.Rules {
		rule := &r.Result.Rules[i]
		rule.Lines = nil
		rule.Replay = nil
		rule.Faults = nil
	}
	if r.Result.Fix != nil && r.Result.Fix.Change != nil {
		r.Result.Fix.Change.Diff = nil
	}
}
