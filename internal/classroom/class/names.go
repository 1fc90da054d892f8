package class

import (
	"encoding/json"
	"strings"

	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// standIn is the name under which a submission's i-th file is graded. File names turn up all over a result,
// even inside the compiler's messages. This is one private-use character, so no message is cut in the middle of it.
func standIn(i int) string { return string(rune(0x100000 + i)) }

// anonymous returns a submission's source and nothing else, so that its result can go to anyone with that source.
func anonymous(s *submission.Submission) *submission.Submission {
	if s == nil {
		return nil
	}
	bare := &submission.Submission{}
	for i, file := range s.Files {
		renamed := *file
		renamed.Name = standIn(i)
		bare.Files = append(bare.Files, &renamed)
	}
	return bare
}

// personal turns the result for anonymous(s) into the one for s.
func personal(shared *result.Result, student string, s *submission.Submission) (*result.Result, error) {
	own := headingOf(student, s)
	var pairs []string
	for i, name := range own.Files {
		quoted, _ := json.Marshal(name) // any string can be encoded
		pairs = append(pairs, standIn(i), string(quoted[1:len(quoted)-1]))
	}
	data, err := json.Marshal(shared)
	if err != nil {
		return nil, err
	}
	named := &result.Result{}
	err = json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(data))), named)
	named.Submission = own
	return named, err
}

// headingOf returns the part of a result that says whose it is, safe to show.
func headingOf(student string, s *submission.Submission) result.Submission {
	r := result.Result{Submission: result.Submission{Name: student, Files: []string{}}}
	if s != nil {
		r.Submission.Hash = s.Hash
		r.Submission.PassedOver = s.PassedOver
		for _, file := range s.Files {
			r.Submission.Files = append(r.Submission.Files, file.Name)
		}
	}
	r.Tame()
	return r.Submission
}
