package overview

import (
	"io"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/likeness"
)

// A slide is a rule to reteach. It holds only what is safe to project.
type slide struct {
	Rule     rules.Rule
	Message  string
	Scenario *evidence.Evidence
	Code     string
}

// Lecture writes each rule to reteach with an example from the class, and no names or marks.
func (c *Class) Lecture(w io.Writer) error {
	var everybody []string
	for _, s := range c.Students {
		everybody = append(everybody, s.names()...)
	}
	var slides []slide
	for _, m := range c.misses() {
		next := slide{Rule: m.Rule}
		for _, s := range m.Examples {
			code := s.Code()
			if len(code) > 0 {
				next.show(s, code, likeness.NewMask(s.names(), everybody))
				break
			}
		}
		slides = append(slides, next)
	}
	return pages().ExecuteTemplate(w, "lecture.html", slides)
}

func (s Student) names() []string { return append([]string{s.Name, s.ID}, s.Aliases...) }

// show leaves out what the code printed, and the names of its files.
func (sl *slide) show(s *Student, code []string, mask *likeness.Mask) {
	mark := s.Result.Rule(sl.Rule.ID)
	sl.Code = mask.Code(code)
	sl.Message = mask.Text(mark.Message)
	if mark.Scenario == nil {
		return
	}
	sl.Scenario = &evidence.Evidence{Policy: mark.Scenario.Policy, Story: mark.Scenario.Story}
	for _, row := range mark.Scenario.Timeline {
		row.Got = mask.Text(row.Got)
		sl.Scenario.Timeline = append(sl.Scenario.Timeline, row)
	}
}
