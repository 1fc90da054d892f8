package submission

import (
	"errors"
	"fmt"

	"example.com/retrykata/internal/grading/handin"
)

// A Problem is something wrong with a submission, at a place in it if there is one.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Source  string `json:"source,omitempty"` // the text of that line
	Message string `json:"message,omitempty"`
}

// A Fault is an error of the submission's own that keeps it from being run.
type Fault struct {
	Refused  bool // it is not allowed, as opposed to not compiling
	Problems []Problem
}

func (f *Fault) Error() string { return f.Problems[0].Message }

// OtherSignature opens the message for a Do that compiles, but that the grader cannot call.
const OtherSignature = "Do has the wrong signature"

// Refuse returns a Fault for a hand-in that is not accepted.
func Refuse(format string, args ...any) *Fault {
	return &Fault{Refused: true, Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Broken returns a Fault for source that cannot be built.
func Broken(format string, args ...any) *Fault {
	return &Fault{Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Blame turns a hand-in's own error into a Fault. It leaves the machine's errors as they are.
func Blame(err error) error {
	if own, ok := errors.AsType[*handin.Error](err); ok {
		return Refuse("%s", own.Reason)
	}
	return err
}
