package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// detail is a rule's part of the text report, or the reason that nothing was run.
func detail(r *result.Result, rule result.Rule) string {
	return plain(func(s *sheet) {
		s.rule(rule)
		if len(r.Problems) > 0 {
			s.problem(r.Problems[0], len(margin))
		}
	})
}

func summary(r *result.Result) string { return plain(func(s *sheet) { s.summary(r) }) }

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr,omitempty"`
	Errors   int         `xml:"errors,attr"`
	Time     int         `xml:"time,attr"` // rules are judged on a fake clock
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *junitSkip    `xml:"skipped"`
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

type junitFailure struct {
	Message string       `xml:"message,attr"`
	Type    judge.Status `xml:"type,attr"`
	Text    string       `xml:",chardata"`
}

// junit reports a blocked rule as a failure: a CI server shows skipped tests as fine.
func junit(w io.Writer, r *result.Result) error {
	suite := junitSuite{Name: "retry", Tests: len(r.Rules), Output: summary(r)}
	for _, rule := range r.Rules {
		test := junitCase{Class: "retry." + string(rule.Stage), Name: rule.ID}
		if rule.Status != judge.Pass {
			test.Failure = &junitFailure{Message: rule.Message, Type: rule.Status, Text: detail(r, rule)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, id := range r.Unchecked {
		rule, err := rules.Find(id)
		if err != nil {
			return err
		}
		skip := &junitSkip{Message: "this machine could not fully check it"}
		suite.Cases = append(suite.Cases, junitCase{Class: "retry." + string(rule.Stage), Name: id, Skipped: skip})
		suite.Skipped++
		suite.Tests++
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

type gradescopeResult struct {
	Score            int              `json:"score"`
	ExecutionTime    int              `json:"execution_time"`
	Output           string           `json:"output"`
	OutputFormat     string           `json:"output_format"` // the default would render HTML
	TestOutputFormat string           `json:"test_output_format"`
	TestNameFormat   string           `json:"test_name_format"`
	Visibility       string           `json:"visibility"`
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name         string `json:"name"`
	Number       string `json:"number"`
	Score        int    `json:"score"`
	MaxScore     int    `json:"max_score"`
	Status       string `json:"status"`
	Output       string `json:"output"`
	OutputFormat string `json:"output_format"`
	Visibility   string `json:"visibility"`
}

var started = time.Now()

func gradescope(w io.Writer, r *result.Result) error {
	out := gradescopeResult{
		Score: r.Score, ExecutionTime: int(math.Ceil(time.Since(started).Seconds())),
		Output: summary(r), OutputFormat: "text", TestOutputFormat: "text", TestNameFormat: "text",
		Visibility: "visible", StdoutVisibility: "hidden",
	}
	for i, rule := range r.Rules {
		test := gradescopeTest{
			Name: rule.ID, Number: strconv.Itoa(i + 1), Score: rule.Points, MaxScore: rule.MaxPoints,
			Status: "passed", OutputFormat: "text", Visibility: "visible",
		}
		if rule.Status != judge.Pass {
			test.Status, test.Output = "failed", detail(r, rule)
		} else if rule.Faults != nil {
			test.Output = detail(r, rule)
		}
		out.Tests = append(out.Tests, test)
	}
	return writeJSON(w, out)
}
