package main

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/cmd/grade/internal/assignment"
	"example.com/retrykata/cmd/grade/internal/gomod"
	"example.com/retrykata/cmd/grade/internal/pack"
	"example.com/retrykata/grader/corpus"
	"example.com/retrykata/grader/rules"
)

var tickets = flag.Bool("tickets", false, "run every ticket's test against every bug")

// TestTickets holds that a ticket's test fails on its own bug, and passes on the base and on
// every bug that could be planted beside it. So a pack's example turns green with the first mend.
func TestTickets(t *testing.T) {
	if !*tickets {
		t.Skip("pass -tickets")
	}
	bugs := corpus.Bugs()
	sources := map[string]string{}
	for _, bug := range bugs {
		sources[bug.Base], _ = corpus.Plant(bug.Base)
		sources[bug.Name], _ = corpus.Plant(bug.Base, bug)
	}
	dir := ticketModule(t, bugs, sources).write(t)
	succeed(t, command(dir, "go", "vet", "./tickets/..."))
	out := execute(t, command(dir, "go", "test", "-v", "."))
	outcomes := map[string]string{}
	for _, match := range regexp.MustCompile(`--- (\w+): TestAll/(\S+)`).FindAllStringSubmatch(out.stdout, -1) {
		outcomes[match[2]] = match[1]
	}
	require.NotEmpty(t, outcomes, out.stderr)

	for _, bug := range bugs {
		if bug.Test == "" {
			continue
		}
		assert.Equal(t, "FAIL", outcomes[bug.Name+"@"+bug.Name], "%s on itself", bug.Name)
		assert.Equal(t, "PASS", outcomes[bug.Name+"@"+bug.Base], "%s on its base", bug.Name)
		for _, other := range bugs {
			if other.Base == bug.Base && other.Rule != bug.Rule {
				assert.Equal(t, "PASS", outcomes[bug.Name+"@"+other.Name], "%s on %s", bug.Name, other.Name)
			}
		}
	}
}

// ticketModule links all tests with all sources once, behind a package task that calls the chosen source.
func ticketModule(t *testing.T, bugs []corpus.Bug, sources map[string]string) tree {
	module := tree{"task/task.go": ticketSwitch}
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
type Policy struct {
	Attempts int; Delay time.Duration; Multiplier float64; MaxDelay time.Duration; Jitter float64
	RetryOn []error; RetryIf func(error) bool; OnRetry func(int, error, time.Duration); Clock clock.Clock
}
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
