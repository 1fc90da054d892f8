package rules

import (
	"cmp"
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 12, ID: "jitter", Stage: Production, Points: 6,
		Statement: "Each pause is a fresh, uniform draw from `base × (1 ± Jitter)`, cut off at `MaxDelay`. The draws cover that whole window, leave the next base alone, still vary at the cap, and differ from one `Do` to the next and from process to process. A window narrower than 1ns causes no panic.",
		Why:       "Clients that failed together come back together, and knock the service over again. Jitter spreads each wave out.",
		Hints: []string{
			"sketch the window for one pause: where are its ends, and is each point in it as likely?",
			"Keep the base apart from the pause that you draw. Cap the base, then draw, then cap again. A fixed seed gives every client the same draws.",
			"With math/rand/v2, pause = base * (1 + Jitter*(2*rand.Float64()-1)). It needs no seed and no lock.",
		},
		FollowUp: Question{
			"A thousand clients lose their connection at the same moment. What does the server see next?",
			"Without jitter, a thousand at once at 1s, 3s and 7s. Independent random pauses spread them out, at the cap too.",
		},
		needs:    scenario.Attempts | scenario.Delay | scenario.Multiplier | scenario.Jitter,
		buildsOn: []string{"backoff", "cap"},
		cases: func() []testCase {
			survives := func(run) *finding { return nil } // a panic is a breakdown, which fails any case
			return slices.Concat(
				[]testCase{
					sampled(func(scenes ...scene) testCase { return ifItRetries(spread(scenes...)) },
						attempts(5).delay(2*second).multiplier(1.5).jitter(0.5).times(spreadRuns),
						attempts(5).delay(2*second).multiplier(1.5).jitter(0.1).times(spreadRuns+1),
						attempts(5).delay(4*second).multiplier(1.25).jitter(0.9).times(spreadRuns+2),
					),
					ifWrapWorks(whole(attempts(4).delay(2*second).jitter(0.5).wrapped().times(12), checkCallsDiffer)),
					sampled(fullWindow, attempts(1100).multiplier(1).jitter(1)),
					sampled(ifOnModel, attempts(2).delay(9*second).maxDelay(3*second).jitter(0.5).times(70)),
					sampled(ifOnModel, attempts(5).delay(2*second).multiplier(1.5).jitter(0.3).deadline(24*time.Hour).times(20)),
					sampled(ifOnModel, attempts(5).delay(2*second).multiplier(1.5).jitter(0.3).background().nilClock().times(20)),
					sampled(ifOnModel, attempts(140).delay(10*ms).multiplier(1).jitter(0.1)),
					sampled(ifOnModel, jitterAtTheCap()),
					sampled(ifOnModel, jitterAcrossTheCap()),
					sampled(ifOnModel, plateau().jitter(0.5)),
					each(frozen(attempts(4).jitter(0.5), 1, 1100*ms).after(scenario.FreezeLength).times(30), checkClock).
						given(frozen(attempts(3), 1, 990*ms), "", func(r run) bool { return checkClock(r) == nil }).optional(),
					betweenProcesses(),
				},
				jitteredMedleys(),
				forAll(survives,
					attempts(4).delay(1).jitter(0.1),
					attempts(4).delay(1).multiplier(1).jitter(0.4),
					instantPauses().attempts(40),
					attempts(4).jitter(1e-12),
					attempts(4).delay(1).maxDelay(1).jitter(0.1),
				),
			)
		},
	})
}

// sampled gives a statistical case a second hearing, with calls of uneven
// length. A generator that is seeded from the time for each pause otherwise
// feeds on its own draws, which is no fault of the answer's.
func sampled(build func(...scene) testCase, scenes ...scene) testCase {
	c := build(scenes...)
	for i, s := range scenes {
		scenes[i].Runs = slices.Clone(s.Runs)
		for j := range s.Runs {
			scenes[i].Runs[j].Uneven = true
		}
	}
	appeal := build(scenes...)
	c.appeal = &appeal
	return c
}

func jitterAtTheCap() scene {
	return attempts(11).delay(2 * second).multiplier(4).maxDelay(3 * second).jitter(0.5).times(10)
}

func jitterAcrossTheCap() scene {
	return attempts(160).delay(2700 * ms).multiplier(1).maxDelay(3 * second).jitter(0.5)
}

// jitteredMedleys takes the medleys that run their full course, often enough to catch a window that is far off.
func jitteredMedleys() (cases []testCase) {
	for _, s := range medleys() {
		if ends := s.Runs[0].Context; s.Policy.Jitter > 0 && !s.Wrapped && ends.Cancel == scenario.NoCancel && ends.Deadline%time.Hour < ms {
			cases = append(cases, ifOnModel(s.times(4)))
		}
	}
	return append(cases, ifOnModel(attempts(0).delay(0).multiplier(0).maxDelay(0).jitter(0.1).times(4)))
}

// calm is the first run of a scene, without jitter.
func calm(s scene) scene {
	return alone(s).jitter(0).last(func(r *scenario.Run) { r.After, r.Uneven = 0, false })
}

// spreadRuns is enough for the odds in docs/grading.md.
const spreadRuns = 76

// spread judges many short runs, around the bases that the submission shows without jitter.
func spread(scenes ...scene) testCase {
	all := []scene{twice()}
	for _, s := range scenes {
		all = append(all, calm(s), s)
	}
	return together(all, func(plays []play) *finding {
		var samples []sample
		for pair := range slices.Chunk(plays[1:], 2) {
			drawn, found := newSample(newControl(pair[0], plays[0]), pair[1])
			if found == nil {
				found = drawn.checkFresh()
			}
			if found != nil {
				return drawn.showing(found)
			}
			samples = append(samples, drawn)
		}
		pooled := slices.Concat(samples...)
		var byPause []sample
		for n := 1; n <= 4; n++ {
			byPause = append(byPause, pooled.where(func(d draw) bool { return d.pause == n }))
		}
		return pooled.showing(cmp.Or(first(byPause, sample.checkMoves), first(slices.Concat(samples, byPause, []sample{pooled}), sample.checkUniform)))
	})
}

// ifOnModel samples a scene in which the pauses are right without jitter.
func ifOnModel(scenes ...scene) testCase {
	s := scenes[0]
	return together([]scene{calm(s), s}, func(plays []play) *finding {
		drawn, found := newSample(control{play: plays[0]}, plays[1])
		if found != nil {
			return found
		}
		// Stretch by stretch too, in case jitter dies out late.
		stretches := []sample{drawn}
		for end := len(drawn); end > 0; end -= 70 {
			stretches = append(stretches, drawn[max(end-70, 0):end])
		}
		return first(stretches, sample.checkVaries)
	}).given(calm(s), "", onModel).optional()
}

// fullWindow judges one long run of like pauses.
func fullWindow(scenes ...scene) testCase {
	s := scenes[0]
	return each(s, func(r run) *finding {
		var drawn sample
		for n := 1; n <= r.pauses(); n++ {
			drawn = append(drawn, newDraw(&r, n, s.Policy.Delay))
		}
		return cmp.Or(drawn.checkInside(), drawn.checkUniform())
	}).given(calm(s).attempts(4), "", onModel).optional()
}

func onModel(r run) bool {
	return r.returned() && r.pauses() > 0 && checkBackoff(r) == nil && checkGoesOn(r) == nil
}

func checkCallsDiffer(p play) *finding {
	for _, r := range p.runs() {
		if !samePauses(p.run(0), r) {
			return nil
		}
	}
	return p.run(1).fail("all %d calls of the wrapped function drew the same pauses", len(p.Runs))
}

func samePauses(a, b run) bool {
	same := a.pauses() == b.pauses() && a.pauses() > 0
	for n := 1; same && n <= a.pauses(); n++ {
		same = a.pause(n) == b.pause(n)
	}
	return same
}

// betweenProcesses compares the first draws of two processes. If they agree, a
// seed taken from the real time at start-up may be why, so a later one decides.
func betweenProcesses() testCase {
	against := func(other scenario.Process) testCase {
		return together([]scene{opening(scenario.FirstProcess), opening(other)}, func(plays []play) *finding {
			if r := plays[0].run(0); samePauses(r, plays[1].run(0)) {
				return r.fail("two processes drew the very same %s", plural(r.pauses(), "pause")).
					hinting("where does the first random number come from?")
			}
			return nil
		}).optional()
	}
	c, later := against(scenario.SecondProcess), against(scenario.LaterProcess)
	c.appeal = &later
	return c
}
