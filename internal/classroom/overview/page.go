package overview

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(report.Parts().Funcs(template.FuncMap{"word": word}).ParseFS(pageFiles, "pages/*"))
})

// word is a status as a teacher would say it.
func word(status result.Status) string {
	switch status {
	case result.Passed:
		return "full marks"
	case result.Failed:
		return "lost points"
	case result.BuildFailed:
		return "does not compile"
	case Error:
		return "grader error"
	}
	return strings.ReplaceAll(string(status), "_", " ")
}

// A page is what overview.html shows.
type page struct {
	*Class
	Stages   []rules.Group
	MaxScore int
	Median   string
	Bands    []band
	Misses   []miss
	Statuses []result.Status // that occur
	Labels   []string        // of same code
}

// A band is a column of the score distribution.
type band struct {
	Label  string
	Count  int
	Height float64
}

// HTML writes the teacher's overview.
func (c *Class) HTML(w io.Writer) error {
	p := page{Class: c, Stages: rules.ByStage(c.Rules), MaxScore: rules.Points(c.Rules), Misses: c.misses()}
	var results []*result.Result
	labelled := map[string]bool{"": true}
	for _, s := range c.Students {
		if s.Result != nil && s.Result.MaxScore > 0 {
			results = append(results, s.Result)
		}
		if !slices.Contains(p.Statuses, s.Status) {
			p.Statuses = append(p.Statuses, s.Status)
		}
		if !labelled[s.SameAs] {
			labelled[s.SameAs] = true
			p.Labels = append(p.Labels, s.SameAs)
		}
	}
	slices.Sort(p.Statuses)
	p.Median = median(results)
	p.Bands = distribution(results)
	return pages().ExecuteTemplate(w, "overview.html", p)
}

// Outcomes is what the page's filter knows of a student, such as "cap:failed wrap:passed".
func (p page) Outcomes(s Student) string {
	var pairs []string
	for _, rule := range p.Rules {
		did := s.outcome(rule.ID)
		if did != "" {
			pairs = append(pairs, rule.ID+":"+string(did))
		}
	}
	return strings.Join(pairs, " ")
}

// StageScore is empty if the student has no mark for the stage.
func (s Student) StageScore(stage rules.Stage) string {
	if s.Result == nil {
		return ""
	}
	for _, marked := range s.Result.Stages {
		if marked.Stage == stage {
			return strconv.Itoa(marked.Score)
		}
	}
	return ""
}

// median is in points if all results are out of the same number, and otherwise in percent.
func median(results []*result.Result) string {
	if len(results) == 0 {
		return ""
	}
	most := results[0].MaxScore
	unit := fmt.Sprint("/", most)
	if slices.ContainsFunc(results, func(r *result.Result) bool { return r.MaxScore != most }) {
		most = 100
		unit = "%"
	}
	var scores []float64
	for _, r := range results {
		scores = append(scores, float64(r.Score*most)/float64(r.MaxScore))
	}
	slices.Sort(scores)
	middle := (scores[(len(scores)-1)/2] + scores[len(scores)/2]) / 2
	return fmt.Sprint(math.Round(10*middle)/10, unit)
}

// distribution has ten bands of a tenth each, and one for full marks.
func distribution(results []*result.Result) []band {
	bands := make([]band, 11)
	tallest := 1
	for _, r := range results {
		tenth := 10 * r.Score / r.MaxScore
		bands[tenth].Count++
		tallest = max(tallest, bands[tenth].Count)
	}
	for i := range bands {
		bands[i].Label = strconv.Itoa(10 * i)
		bands[i].Height = float64(bands[i].Count) / float64(tallest)
	}
	return bands
}
