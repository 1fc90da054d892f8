package scorecard

import (
	"example.com/retrykata"
	"example.com/retrykata/internal/classroom/likeness"
	"example.com/retrykata/internal/grading/result"
)

// Verdict says how the code behaves, which its points do not: returning nil after every failure costs only one rule.
func (s Sheet) Verdict() string {
	switch {
	case s.Reading == nil:
		return "was not run"
	case !s.Reading.FirstExample.All():
		return "does not work"
	case s.Status == result.Passed:
		return "works"
	}
	return "works, with slips"
}

type fact struct {
	Text  string
	Holds bool
}

// Facts needs a Reading.
func (s Sheet) Facts() []fact {
	facts := s.Reading.FirstExample
	return []fact{
		{"it retries", facts.Retries},
		{"it pauses", facts.Pauses},
		{"the pauses grow", facts.PausesGrow},
		{"other errors stop it", facts.OthersStopIt},
		{"the failure is reported", facts.ReportsFailure},
	}
}

// IsReference reports whether the code is the published answer, but for names, comments and layout.
func (s Sheet) IsReference() bool {
	if s.Code == nil || s.Reading == nil {
		return false
	}
	var texts []string
	for _, file := range s.Code.Files {
		texts = append(texts, file.Text)
	}
	return likeness.Fingerprint(texts) == likeness.Fingerprint([]string{retrykata.Reference})
}
