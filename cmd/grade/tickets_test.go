package main

import (
	"flag"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

var tickets = flag.Bool("tickets", false, "run every ticket's test against every bug")

// TestTickets runs each ticket's test on its base with no, one and two bugs in it. It must fail just
// where its own bug is. So a pack's example is red at first, and turns green with the first mend.
func TestTickets(t *testing.T) {
	if !*tickets {
		t.Skip("pass -tickets")
	}
	bugs := corpus.Bugs()
	sources := map[string]string{}
	planted := map[string][]corpus.Bug{}
	add := func(base string, chosen ...corpus.Bug) {
		source, err := corpus.Plant(base, chosen...)
		if err != nil {
			return // they change the same text
		}
		name := "with"
		for _, bug := range chosen {
			name += "+" + bug.Name
		}
		name += "/" + base
		sources[name] = source
		planted[name] = chosen
	}
	for i, bug := range bugs {
		add(bug.Base)
		add(bug.Base, bug)
		for _, other := range bugs[:i] {
			if other.Base == bug.Base && other.Rule != bug.Rule {
				add(bug.Base, bug, other)
			}
		}
	}
	dir := ticketModule(t, bugs, sources).write(t)
	out := execute(t, command(dir, "go", "test", "-v", "-vet=off", "."))
	outcomes := map[string]string{}
	for _, match := range regexp.MustCompile(`--- (\w+): TestAll/(\S+)`).FindAllStringSubmatch(out.stdout, -1) {
		outcomes[match[2]] = match[1]
	}
	require.NotEmpty(t, outcomes, out.stderr)

	for name, chosen := range planted {
		for _, bug := range bugs {
			if bug.Test == "" || bug.Base != path.Base(name) {
				continue
			}
			want := "PASS"
			sameRule := slices.ContainsFunc(chosen, func(other corpus.Bug) bool { return other.Rule == bug.Rule })
			if slices.Contains(chosen, bug) {
				want = "FAIL"
			} else if sameRule {
				continue
			}
			got := outcomes[bug.Name+"@"+name]
			if got != want && isFair(t, sources[name], chosen) {
				t.Errorf("the test of %s %s: got %q, want %s", bug.Name, name, got, want)
			}
		}
	}
}

// isFair reports whether start would accept these bugs together.
func isFair(t *testing.T, source string, bugs []corpus.Bug) bool {
	lost := slices.Sorted(slices.Values(gradeSource(t, source).FixOrder))
	return slices.Equal(lost, slices.Sorted(slices.Values(fixPack{bugs: bugs}.rules())))
}

// ticketModule links all tests with all sources once, behind a package task that calls the chosen source.
func ticketModule(t *testing.T, bugs []corpus.Bug, sources map[string]string) tree {
	var fields strings.Builder
	for _, field := range scenario.Fields() {
		fmt.Fprintf(&fields, "%s %s;", field.Name, field.Type)
	}
	module := tree{"task/task.go": fmt.Sprintf(ticketSwitch, &fields)}
	for name, text := range gomod.Kata() {
		module[name] = string(text)
	}
	var imports, entries, tests strings.Builder
	for name, source := range sources {
		id := fmt.Sprint("s", len(module))
		module["sources/"+id+"/retry.go"] = source
		module["sources/"+id+"/choose.go"] = ticketChoice
		fmt.Fprintf(&imports, "%s \"example.com/retrykata/sources/%[1]s\"\n", id)
		fmt.Fprintf(&entries, "%q: %s.Choose,\n", name, id)
	}
	for _, bug := range bugs {
		if bug.Test == "" {
			continue
		}
		handout := &assignment.Handout{Rules: rules.IDs(rules.All())}
		handout.Tickets = []assignment.Ticket{{Rule: bug.Rule, Text: bug.Ticket}}
		asked := assignment.Assignment{Round: assignment.Fix, Handout: handout}
		task, err := pack.Task(pack.Options{Assignment: asked, TicketTest: bug.Test})
		require.NoError(t, err)
		id := fmt.Sprint("t", len(module))
		module["tickets/"+id+"/ticket.go"] = strings.Replace(string(task["task/example_test.go"]), "retry_test", id, 1)
		fmt.Fprintf(&imports, "%s \"example.com/retrykata/tickets/%[1]s\"\n", id)
		fmt.Fprintf(&tests, "%q: %s.TestTicket1,\n", bug.Name, id)
	}
	module["all_test.go"] = fmt.Sprintf(ticketRunner, &imports, &entries, &tests)
	return module
}

const ticketRunner = `package all
import ("path"; "testing"; %s)
var sources = map[string]func(){%s}
var tests = map[string]func(*testing.T){%s}
func TestAll(t *testing.T) {
	for source, choose := range sources {
		choose()
		for name, test := range tests {
			if path.Base(name) == path.Base(source) {
				t.Run(name+"@"+source, test)
			}
		}
	}
}`

const ticketSwitch = `package retry
import ("context"; "time"; "github.com/benbjohnson/clock")
type Policy struct { %s }
type Call = func(context.Context) (string, error)
type Get = func(context.Context, int) (string, error)
var Do func(context.Context, Policy, Call) (string, error)
var Wrap func(Policy, Get) Get`

const ticketChoice = `package retry
import ("context"; task "example.com/retrykata/task")
func Choose() {
	task.Do = func(ctx context.Context, p task.Policy, fn task.Call) (string, error) { return Do(ctx, Policy(p), fn) }
	task.Wrap = func(p task.Policy, fn task.Get) task.Get { return Wrap(Policy(p), fn) }
}`
