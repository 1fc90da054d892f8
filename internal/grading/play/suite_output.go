package play

import (
	"regexp"
	"strings"
)

// This file reads what package testing prints, to word a verdict and to narrow what is left out of a failed test.

var (
	testStart    = regexp.MustCompile(`(?m)^=== RUN +[^/\s]+$`)
	subtestStart = regexp.MustCompile(`(?m)^=== (?:RUN|CONT) +(\S+/\S*)$`)
	failure      = regexp.MustCompile(`(?m)^ *--- FAIL: (\S+) \(`)
	bookkeeping  = regexp.MustCompile(`(?m)^ *(=== [A-Z]+|--- [A-Z]+:) .*\n`)
)

func lastTest(printed string, test int) string {
	if test == AfterTests {
		marks := bookkeeping.FindAllStringIndex(printed, -1)
		if len(marks) > 0 {
			return printed[marks[len(marks)-1][1]:]
		}
	}
	starts := testStart.FindAllStringIndex(printed, -1)
	if len(starts) == 0 {
		return printed
	}
	return printed[starts[len(starts)-1][0]:]
}

func kindOf(printed string, otherwise Ending) Ending {
	switch {
	case strings.Contains(printed, "race detected during execution of test"):
		return Raced
	case strings.Contains(printed, "found unexpected goroutines"),
		strings.Contains(printed, "blocked goroutines remain"):
		return Leaked
	case strings.Contains(printed, "all goroutines in bubble are blocked"):
		return Hung
	}
	return otherwise
}

// blamedSubtests returns the innermost subtests that failed or, if the test never got to say, the one that was running.
func blamedSubtests(printed string) []string {
	var blamed []string
	failures := failure.FindAllStringSubmatch(printed, -1)
	for i, match := range failures {
		name := match[1]
		isParent := i+1 < len(failures) && strings.HasPrefix(failures[i+1][1], name+"/")
		if strings.Contains(name, "/") && !isParent {
			blamed = append(blamed, name)
		}
	}
	starts := subtestStart.FindAllStringSubmatch(printed, -1)
	if len(failures) == 0 && len(starts) > 0 {
		return []string{starts[len(starts)-1][1]}
	}
	return blamed
}

func outputOf(printed string, subtests []string) string {
	if len(subtests) > 0 {
		if _, own, found := strings.Cut(printed, " "+subtests[0]+"\n"); found {
			printed = own
		}
	}
	printed = bookkeeping.ReplaceAllString(printed[:min(len(printed), 16*keptOutput)], "")
	return printed[:min(len(printed), 2*keptOutput)]
}
