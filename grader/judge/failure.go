package judge

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
)

// A Failure is the finding behind a failed verdict, with what a replay of it needs.
// Its methods have nothing played, and change no verdict.
type Failure struct {
	*evidence.Finding
	Fatal bool // it cost a process

	cause *cause
	pass  *pass
}

// Again returns the same kind of finding in another trace of the scenario, or nil.
func (f *Failure) Again(trace *scenario.Trace) *evidence.Finding {
	return f.in(model.NewPlay(f.Run.Play.Scenario, trace, f.pass.log))
}

func (f *Failure) in(play *model.Play) *evidence.Finding {
	broken := rules.BreakdownOf(play)
	if broken != nil && broken.Symptom == f.Symptom && play.Abort == f.Run.Play.Abort {
		return broken.Finding
	}
	for _, rule := range f.pass.plan.rules {
		// A check may report on another play that it asked for, which says nothing of this one.
		found := f.pass.check(rule, play)
		if found != nil && found.Symptom == f.Symptom && found.Run.Play == play {
			return found
		}
	}
	return nil
}

// Controls returns short scenarios that differ from the failing one in one value, and were seen not to fail so.
func (f *Failure) Controls() (controls []scenario.Scenario) {
	const short = 300
	for _, value := range f.cause.point.Values() {
		control := f.pass.scenario(f.cause.point.Without(value))
		if !control.legal || control.Cost() > short {
			continue
		}
		play := f.pass.take(control, 0)
		if play.Abort == scenario.NotAborted && rules.BreakdownOf(play) == nil && f.in(play) == nil {
			controls = append(controls, control.Scenario)
		}
	}
	return controls
}
