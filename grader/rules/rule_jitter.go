package rules

import (
	"fmt"
	"time"

	"example.com/retrykata/grader/chance"
	"example.com/retrykata/grader/draws"
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var jitterRule = Rule{
	ID:     jitter,
	Stage:  Production,
	Points: 6,
	Statement: "Each pause is a fresh, uniform draw from `base × (1 ± Jitter)`, cut off at `MaxDelay`. The draws " +
		"cover that whole window, leave the next base alone, still vary at the cap, and differ from one `Do` to " +
		"the next and from process to process. A window narrower than 1ns causes no panic.",
	Why: "Clients that failed together come back together, and knock the service over again. Jitter " +
		"spreads each wave out.",
	Hints: []string{
		"sketch the window for one pause: where are its ends, and is each point in it as likely?",
		"Keep the base apart from the pause that you draw. Cap the base, then draw, then cap again. A fixed seed " +
			"gives every client the same draws.",
		"With math/rand/v2, pause = base * (1 + Jitter*(2*rand.Float64()-1)). It needs no seed and no lock.",
	},
	FollowUp: Question{
		Ask: "A thousand clients lose their connection at the same moment. What does the server see next?",
		GoodReply: "Without jitter, a thousand at once at 1s, 3s and 7s. Independent random pauses spread them " +
			"out, at the cap too.",
	},
	Needs:  []string{"Attempts", "Delay", "Multiplier", "Jitter"},
	Values: []*space.Value{halfJitter, slightJitter, fullJitter},
	Examples: []space.Point{
		// Many short runs.
		fourPauses.With(halfJitter, inTurn(60)),
		fourPauses.With(slightJitter, inTurn(30)),
		fourPauses.With(jitterOf(jitter, 0.875), inTurn(30)),
		space.At(halfJitter, capBelowDelay, twoAttempts, inTurn(70)),
		emptyPolicy.With(slightJitter, inTurn(16)),
		space.At(halfJitter, throughWrap, inTurn(16)),
		space.At(halfJitter, farDeadline, inTurn(12)),

		// A few long ones.
		space.At(fullJitter, noGrowth, attemptsOf(attempts, SubtleSample/2+1), unevenCalls, inTurn(2)),
		space.At(slightJitter, noGrowth, shortDelay, attemptsOf(attempts, 200)),
		space.At(halfJitter, noGrowth, delayOf(backoff, 2500*ms), capAt3s, attemptsOf(attempts, 850)),
		plateau.With(halfJitter),

		// The part of a pause that jitter adds is on the clock too.
		space.At(halfJitter, stops(1, 1.1), inTurn(30), twoAttempts),

		opening(scenario.FirstProcess),
		opening(scenario.SecondProcess),

		// Windows under 1ns.
		space.At(slightJitter, nanosecondDelay),
		space.At(jitterOf(jitter, 0.4), nanosecondDelay, noGrowth),
		space.At(slightJitter, nanosecondDelay, maxDelayOf(capped, 1)),
		space.At(jitterOf(jitter, 1e-12)),
		instantPauses.With(attemptsOf(attempts, 40)),
	},
	Check: checkJitter,
	Situations: ifItRetries(paused, &Situation{
		Arose:   variedInASample,
		Missing: "too few pauses with jitter could be seen",
		Unless:  []*evidence.Symptom{wrongPause},
	}),
}

// SubtleSample is enough draws for the odds in docs/grading.md.
const SubtleSample = 3000

var (
	slightJitter = jitterOf(jitter, 0.1)
	halfJitter   = jitterOf(jitter, 0.5)
	fullJitter   = jitterOf(jitter, 1)

	nanosecondDelay = delayOf(jitter, 1)
	unevenCalls     = runValue(backoff, space.Duration, "when calls take uneven times",
		func(r *scenario.Run) { r.Uneven = true })

	fourPauses = space.At(fiveAttempts, delayOf(backoff, 2*second), fractionalGrowth)
	// instantPauses often come out as no time at all.
	instantPauses = space.At(nanosecondDelay, noGrowth, fullJitter)
)

// opening is the first scenario of a process. What a submission does only once, such as seeding, happens here.
func opening(process scenario.Process) space.Point {
	first := value(jitter, space.Process, fmt.Sprint("as process ", process, " starts"), func(s *scenario.Scenario) {
		playFirst(s, process)
	})
	return space.At(attemptsOf(attempts, 9), noGrowth, halfJitter, first)
}

func playFirst(s *scenario.Scenario, process scenario.Process) {
	s.Process = process
	s.Runs[0].After = 7*second + time.Duration(process)*time.Hour
}

var (
	outsideWindow = &evidence.Symptom{}
	notRandom     = &evidence.Symptom{Whole: true}
)

// variedInASample holds for a run among many, whose first pause could be judged and was not that of the first run.
func variedInASample(r *model.Run) bool {
	first := r.Play.Judged[0]
	if !r.Want.Jittered() || len(r.Play.Judged) < 30 || r.Timed() == 0 || first.Timed() == 0 {
		return false
	}
	return draws.CanJudge(r, r.Pause(1)) && r.Pause(1) != first.Pause(1)
}

const seedHint = "where does the first random number come from?"

func checkJitter(p *model.Play) *evidence.Finding {
	if r := p.Judged[0]; !r.Want.Valid() || !r.Want.Jittered() || r.Hurried() {
		return nil
	}
	if found := checkProcessesDiffer(p); found != nil {
		return found
	}
	drawn := draws.Of(p, nil)
	if drawn.Stray() == nil && !suspicious(p, drawn) {
		return nil
	}
	bases, ok := ownBases(p, len(drawn))
	if !ok {
		return nil
	}
	drawn = draws.Of(p, bases)
	if stray := drawn.Stray(); stray != nil {
		return outside(stray)
	}
	if !suspicious(p, drawn) {
		return nil
	}
	return checkMore(p, bases, len(drawn))
}

// suspicious reports whether more should be drawn. Callers that overlap may share a seed, so they say nothing.
func suspicious(p *model.Play, drawn draws.Sample) bool {
	if p.Concurrent || contextEnds(p.Scenario) {
		return false
	}
	const large = 400
	if len(drawn) >= large && drawn.Uneven(chance.Subtle) != nil {
		return true
	}
	return drawn.Unmoved() || drawn.Flaw(chance.Suspicious) != nil
}

// ownBases returns the pauses that the answer makes without jitter, if they are
// wrong but steady. Jitter is then judged around them, in a sample made for it.
func ownBases(p *model.Play, drawn int) (bases *model.Run, ok bool) {
	calm := withoutJitter(p, p.Judged[0].Uneven)
	switch {
	case len(calm.Calls) == 0:
		return nil, true
	case calm.Timed() == 0:
		return nil, false
	case calm.FirstOffSchedule() == 0:
		return nil, true
	case drawn < 30 || calm.Step(1).Takes > 0 || p.Policy.MaxDelay < time.Hour: // the cap or its default may be why
		return nil, false
	case !p.Steady():
		return nil, true
	}
	return calm, true
}

func withoutJitter(p *model.Play, uneven bool) *model.Run {
	with := func(jitter float64) *model.Run {
		return p.Vary(func(s *scenario.Scenario) {
			s.Policy.Jitter = jitter
			s.Runs = []scenario.Run{{Script: p.Judged[0].Script, Uneven: uneven}}
			s.Concurrent = false
			s.Process = scenario.AnyProcess
		}).Run(0)
	}
	calm := with(0)
	if calm.Ending == scenario.Panicked {
		return with(hardlyAnyJitter)
	}
	return calm
}

// checkMore draws a sample that is large enough to decide. Its calls take uneven
// times, or a generator seeded from the time for each pause would feed on its own draws.
func checkMore(p *model.Play, bases *model.Run, drawn int) *evidence.Finding {
	even := withoutJitter(p, false)
	uneven := withoutJitter(p, true)
	upset := len(uneven.Calls) > 0 && len(even.Calls) > 0 &&
		(len(uneven.Calls) != len(even.Calls) || uneven.FirstOffSchedule() != even.FirstOffSchedule())
	more := p.Vary(func(s *scenario.Scenario) {
		run := space.Main(*s)
		run.Uneven = !upset
		if run.Context.Deadline != 0 {
			run.Context.Deadline = farOff
		}
		s.Process = scenario.AnyProcess
		repeat(s, max(4*drawn, 600)*len(p.Judged)/drawn+1)
	})
	sample := draws.Of(more, bases)
	if stray := sample.Stray(); stray != nil {
		return outside(stray)
	}
	flaw := sample.Flaw(chance.Decisive)
	if flaw == nil {
		return nil
	}
	found := notRandom.In(flaw.Run, "%s", flaw.Message).Hinting(flaw.Hint).
		About(evidence.PauseLength, flaw.Run.Pauses())
	if flaw.Label != "" {
		found.Row(flaw.Label, flaw.Want, flaw.Got)
	}
	return found
}

func outside(d *draws.Draw) *evidence.Finding {
	return outsideWindow.In(d.Run, "pause %d fell outside base × (1 ± Jitter)", d.Pause).Pause(d.Pause)
}

// checkProcessesDiffer compares the first draws of two processes. If they agree, a
// seed taken from the real time at start-up may be why, so a later one decides.
func checkProcessesDiffer(p *model.Play) *evidence.Finding {
	r := p.Judged[0]
	if p.Process != scenario.FirstProcess || r.Pauses() < 2 {
		return nil
	}
	for _, process := range []scenario.Process{scenario.SecondProcess, scenario.LaterProcess} {
		other := p.Vary(func(s *scenario.Scenario) { playFirst(s, process) }).Run(0)
		if !samePauses(r, other) || samePauses(r, withoutJitter(p, false)) {
			return nil
		}
	}
	return notRandom.In(r, "two processes drew the very same %s", evidence.Plural(r.Pauses(), "pause")).
		Hinting(seedHint).About(evidence.PauseLength, 1)
}

func samePauses(a, b *model.Run) bool {
	same := a.Pauses() == b.Pauses()
	for n := 1; same && n <= a.Pauses(); n++ {
		same = a.Pause(n) == b.Pause(n)
	}
	return same
}
