package report

import (
	"io"
	"math"
	"strconv"
	"time"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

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
		Score:            r.Score,
		ExecutionTime:    int(math.Ceil(time.Since(started).Seconds())),
		Output:           plainSummary(r),
		OutputFormat:     "text",
		TestOutputFormat: "text",
		TestNameFormat:   "text",
		Visibility:       "visible",
		StdoutVisibility: "hidden",
	}
	for _, c := range checks(r) {
		if c.status == unchecked { // Gradescope has no word for it, and the summary has a note
			continue
		}
		test := gradescopeTest{
			Name:         c.name,
			Number:       strconv.Itoa(len(out.Tests) + 1),
			Score:        c.points,
			MaxScore:     c.maxPoints,
			Status:       "failed",
			Output:       c.detail,
			OutputFormat: "text",
			Visibility:   "visible",
		}
		if c.status == judge.Pass {
			test.Status = "passed"
		}
		out.Tests = append(out.Tests, test)
	}
	return writeJSON(w, out)
}
