package submission

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"example.com/retrykata/internal/grading/handin"
)

// pattern compiles an expression when it is first used. Most hand-ins need few of them.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	goEnding   = pattern(`(?i)\.go(\.txt)?$`)
	testEnding = pattern(`(?i)_test([ -]\(?\d+\)?)?\.go(\.txt)?$`) // browsers and course sites number a second copy
	textBox    = pattern(`(^|[/_])(online)?text\.html$`)
	wordBreak  = pattern(`(\p{Ll})(\p{Lu})`)
	draftWord  = pattern(`(?i)(^|\PL|retry)(old|older|prev|previous|backups?|bak|copy|` +
		`drafts?|orig|original|scratch|tmp|temp|unused|wip)(\PL|retry|$)`)
)

// isGo reports whether a file is named as Go, be it a test or not.
func isGo(name string) bool { return goEnding().MatchString(name) }

// IsSource reports whether a file is named as Go source, other than a test.
func IsSource(name string) bool { return isGo(name) && !testEnding().MatchString(name) }

// isTyped reports whether a file is named as Canvas and Moodle name the content of their text box.
func isTyped(name string) bool { return textBox().MatchString(name) }

// isDraft holds for retry_old.go, retryOld.go and backup/retry.go, but not for golden/retry.go.
func isDraft(name string) bool {
	return draftWord().MatchString(wordBreak().ReplaceAllString(name, "$1 $2"))
}

// isNamedRetry holds for retry-1.go and retry_final.go too, so that plain retry.go does not win over those.
func isNamedRetry(name string) bool {
	return strings.Contains(strings.ToLower(path.Base(name)), "retry")
}

func depthOf(name string) int { return strings.Count(name, "/") }

// depthInTask is a file's depth if it stands in a folder named task, and more than any depth if not.
func depthInTask(name string) int {
	const notInTask = 1 << 20
	if path.Base(path.Dir(name)) != "task" {
		return notInTask
	}
	return depthOf(name)
}

func archivesAround(name string) int {
	count := 0
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if handin.IsArchive(folder) {
			count++
		}
	}
	return count
}
