package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
)

// A miss is how a class did on a rule that some did not pass.
type miss struct {
	ID              string
	Failed, Blocked int
	ways            map[string]*way // by message
}

// A way is one way of failing a rule.
type way struct {
	result.Rule
	Count int
}

// mostWays bounds the examples kept for a rule, whatever the size of the class.
const mostWays = 100

func (m *miss) add(rule result.Rule) {
	if rule.Status == judge.Blocked {
		m.Blocked++
		return
	}
	if m.Failed++; m.ways[rule.Message] == nil && len(m.ways) < mostWays {
		m.ways[rule.Message] = &way{Rule: rule}
	}
	if known := m.ways[rule.Message]; known != nil {
		known.Count++
	}
}

// Typical is the commonest way to fail.
func (m *miss) Typical() *way {
	return slices.MaxFunc(slices.Collect(maps.Values(m.ways)), func(a, b *way) int {
		return cmp.Or(a.Count-b.Count, cmp.Compare(b.Message, a.Message))
	})
}

type overview struct {
	Students         []Student
	Groups           []rules.Group
	MaxScore, Median int
	Passed, Errors   int
	Bands            []band
	Misses           []*miss
	Twins            map[string]string // a label for each hash that several students share
}

// A band is a column of the score distribution.
type band struct {
	Label  string
	Count  int
	Height float64
}

// HTML writes the teacher's overview.
func (c *Class) HTML(w io.Writer) error {
	page := overview{Students: c.students, Groups: rules.ByStage(c.rules), MaxScore: rules.Points(c.rules), Errors: c.Errors(), Twins: map[string]string{}}
	var scores []int
	seen := map[string]bool{}
	for _, s := range c.students {
		if s.Graded() {
			scores = append(scores, s.Score)
		}
		if s.Status == result.Passed {
			page.Passed++
		}
		if seen[s.Hash] && s.Hash != "" && s.Status != result.NotStarted && page.Twins[s.Hash] == "" {
			page.Twins[s.Hash] = fmt.Sprint("identical #", len(page.Twins)+1)
		}
		seen[s.Hash] = true
	}
	if slices.Sort(scores); len(scores) > 0 {
		page.Median = scores[len(scores)/2]
	}
	page.Bands = distribution(scores, page.MaxScore)

	for _, rule := range c.rules {
		if m := c.misses[rule.ID]; m != nil && m.Failed > 0 {
			page.Misses = append(page.Misses, m)
		}
	}
	slices.SortStableFunc(page.Misses, func(a, b *miss) int { return b.Failed - a.Failed })
	page.Misses = page.Misses[:min(len(page.Misses), 6)]
	return pages().ExecuteTemplate(w, "overview.html", page)
}

// distribution has ten bands of a tenth each, and one for full marks.
func distribution(scores []int, most int) []band {
	bands, tallest := make([]band, 11), 1
	for _, score := range scores {
		bands[10*score/most].Count++
		tallest = max(tallest, bands[10*score/most].Count)
	}
	for i := range bands {
		bands[i].Label, bands[i].Height = fmt.Sprint(10*i), float64(bands[i].Count)/float64(tallest)
	}
	return bands
}
