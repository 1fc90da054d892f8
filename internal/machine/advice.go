package machine

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"syscall"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/scratch"
)

// troubles are the states of a machine that a user can put right. Most reach
// the grader only as words that a tool or a child printed.
var troubles = []struct{ words, advice string }{
	{
		`no space left|quota exceeded|not enough space|file too large|signal: (file size|bus error)`,
		"make room in the folders that {TMPDIR}, GRADE_CACHE and GOCACHE stand for, or set them to others",
	},
	{
		`starting the submission: fork/exec .*(permission denied|not permitted|access is denied|blocked)`,
		"set {TMPDIR} to a folder from which programs may be run (one that is not mounted noexec)",
	},
	{
		`signal: (killed|terminated|interrupt|hangup)|something outside the grader`,
		"look for what ends processes here, such as a lack of memory or a virus scanner, and try again",
	},
	{
		`out of memory|cannot allocate memory|temporarily unavailable|too many open files|create new OS thread`,
		"close other programs or raise the limits on memory, processes and open files, and try again",
	},
	{
		`dial tcp|lookup disabled|verifying .*checksum|reading https?:`,
		"the first run needs two modules: check the network and GOPROXY, and try again",
	},
	{
		`input/output error|read-only file system|failed to initialize build cache`,
		"check the folders that {TMPDIR}, GRADE_CACHE and GOCACHE stand for, or set them to others",
	},
}

// adviceOn says what to do about an error, or nothing if it is not a known trouble.
func adviceOn(err error) string {
	for _, trouble := range troubles {
		if regexp.MustCompile(`(?i)` + trouble.words).MatchString(err.Error()) {
			return strings.ReplaceAll(trouble.advice, "{TMPDIR}", scratch.Setting())
		}
	}
	return ""
}

// isPassing reports whether an error comes from the state that the machine is
// in, and so is no evidence that a way to build cannot work on it.
func isPassing(err error) bool {
	_, ownCallFailed := errors.AsType[syscall.Errno](err)
	return ownCallFailed || adviceOn(err) != ""
}

// withAdvice adds what to do to an error of the machine's.
func withAdvice(err error) error {
	_, isFault := errors.AsType[*submission.Fault](err)
	if err == nil || isFault || adviceOn(err) == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, adviceOn(err))
}
