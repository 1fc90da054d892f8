package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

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
	suite := junitSuite{Name: "retry", Output: plainSummary(r)}
	for _, c := range checks(r) {
		test := junitCase{Class: "retry." + c.group, Name: c.name}
		switch c.status {
		case judge.Pass:
		case unchecked:
			test.Skipped = &junitSkip{Message: "this machine could not fully check it"}
			suite.Skipped++
		default:
			test.Failure = &junitFailure{Message: c.message, Type: c.status, Text: c.detail}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
