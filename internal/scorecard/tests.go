package scorecard

// A tally is how many of the faults the tests caught.
type tally struct{ Caught, Of int }

// Tally is for the test round.
func (s Sheet) Tally() (t tally) {
	for _, rule := range s.Rules {
		for _, fault := range rule.Faults {
			t.Of++
			if fault.CaughtBy != "" {
				t.Caught++
			}
		}
	}
	return t
}
