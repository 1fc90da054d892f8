package play

import (
	"fmt"
	"io"
	"os/exec"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A session is a child that plays one batch after another. Under the race
// detector, starting a process costs as much as a few hundred scenarios.
type session struct {
	child
	log
	input   io.WriteCloser // closing it asks for the stacks
	unsent  []byte         // frames that go before the next batch
	charged time.Duration  // of its CPU time, so far
}

func (p *Player) newSession(args ...string) (*session, error) {
	s := &session{child: child{roomy: p.roomy}}
	var err error
	s.input, err = s.launch(exec.Command(p.program, args...), p.jail)
	if err != nil {
		s.removeFiles()
		return nil, fmt.Errorf("starting the submission: %w", err)
	}
	for _, data := range append(s.Filters, nil) {
		s.unsent = scenario.AppendFrame(s.unsent, data)
	}
	return s, nil
}

// send starts a batch.
func (s *session) send(scenarios []scenario.Scenario) {
	frames := s.unsent
	s.unsent = nil
	s.played = nil
	s.wanted = len(scenarios)
	go func() {
		frames = scenario.AppendFrame(frames, scenario.Encode(scenarios...))
		_, _ = s.input.Write(frames) // if it fails, the child has died
	}()
}

// isFit reports whether nothing that the session has done can count against another batch.
func (s *session) isFit() bool {
	const share = 4 // of each limit, that it may have used
	return s.done() && !s.untidy() &&
		s.Usage().Memory < memoryAlarm/share && size(s.traces)+size(s.output) < maxOutput/share
}

func (s *session) end() {
	s.Stop()
	s.removeFiles()
}
