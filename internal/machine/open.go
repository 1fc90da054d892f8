package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/machine/cache"
	"example.com/retrykata/internal/machine/toolchain"
)

// modes are the ways to build, the best first. The race detector matters more than speed.
var modes = []build.Mode{{Race: true}, {Race: true, Plain: true}, {}, {Plain: true}}

// Open returns the machine in the best mode that works. Only success is
// remembered, so a better mode is tried again each time, until it works too.
func Open(ctx context.Context, exam Exam, notices io.Writer) (*Machine, error) {
	dir, err := cache.Find()
	if err != nil {
		return nil, err
	}
	g, err := toolchain.Find(ctx, dir)
	if err != nil {
		return nil, withAdvice(err)
	}

	m := &Machine{exam: exam, WhyNoRace: g.WhyNoRace}
	var firstErr error
	for _, mode := range modes {
		if mode.Race && m.WhyNoRace != "" {
			continue
		}
		m.Kit = build.NewKit(g, mode, dir, notices)
		m.Proof, err = m.proof(ctx)
		if err == nil {
			m.explain(notices, firstErr)
			return m, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if isPassing(err) {
			return nil, unfit(err) // it says nothing about the mode
		}
		firstErr = cmp.Or(firstErr, err)
		_, diedAtStart := errors.AsType[*play.StartError](err)
		if mode.Race && (diedAtStart || mode.Plain) {
			m.WhyNoRace = "a program with the race detector does not work on this machine"
		}
	}
	return nil, unfit(firstErr)
}

// explain says why the first mode that was tried is not in use.
func (m *Machine) explain(notices io.Writer, cause error) {
	if cause == nil {
		return
	}
	var changes []string
	if m.Kit.Plain {
		changes = append(changes, "with go build, which is slower")
	}
	if !m.Kit.Race {
		changes = append(changes, "without the race detector")
	}
	reason := strings.Join(strings.Fields(cause.Error()), " ")
	fmt.Fprintf(notices, "grade: building %s, because %.300s\n", strings.Join(changes, ", and "), reason)
}
