package grading

import (
	"context"
	"fmt"
	"slices"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/result"
)

func playPlan(ctx context.Context, plan *judge.Plan, player *play.Player) (judge.Outcome, error) {
	return plan.Grade(func(batch []scenario.Scenario) ([]*scenario.Trace, error) {
		return player.Play(ctx, batch)
	})
}

// wantFullMarks judges the reference when the machine is checked. It takes
// every rule, since a check is remembered for runs that choose others.
func wantFullMarks(ctx context.Context, player *play.Player) error {
	outcome, err := playPlan(ctx, judge.NewPlan(rules.All()), player)
	if err != nil {
		return err
	}
	for _, verdict := range outcome.Verdicts {
		if verdict.Status != judge.Pass {
			return fmt.Errorf("the reference did not pass %s: %s", verdict.Rule.ID, verdict.Message)
		}
	}
	return nil
}

func (g *Grader) protections() result.Protections {
	landlock := g.machine.Jail.Landlock()
	denied := g.machine.Denied
	layers := []string{}
	for _, layer := range g.machine.Jail.Layers {
		layers = append(layers, string(layer))
	}
	return result.Protections{
		Screen: true, Limits: true, Sandbox: layers,
		LandlockFiles: landlock.Files, LandlockTCP: landlock.TCP, LandlockUDP: landlock.UDP,
		ReadsDenied: denied.Reads, WritesDenied: denied.Writes,
		ProcessesDenied: denied.Processes, NetworkDenied: denied.Network,
	}
}

func (g *Grader) cannotCheck(rule rules.Rule) bool { return rule.FindsRaces && !g.machine.Kit.Race }

// Uncheckable returns the rules that can fail on this machine, but cannot pass.
func (g *Grader) Uncheckable() []rules.Rule {
	return slices.DeleteFunc(slices.Clone(g.rules), func(rule rules.Rule) bool { return !g.cannotCheck(rule) })
}

// WhyUnchecked says why there are such rules.
func (g *Grader) WhyUnchecked() string { return "data races go unchecked, as " + g.machine.WhyNoRace }
