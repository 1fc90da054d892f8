package assignment

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/retrykata/grader/rules"
)

// ErrNoHandout is the error for a fix round that is not tied to a pack.
var ErrNoHandout = errors.New("the fix round is graded against what was handed out; " +
	"name that pack with --pack, or make one with grade start DIR --round fix")

// A Handout is what a pack of the fix round held at the start. It needs no
// corpus to be graded, so a later release may change its bugs freely.
// It holds neither the bugs' edits nor the right code.
type Handout struct {
	Seed    uint64   `json:"seed"`
	Source  string   `json:"source"`  // retry.go
	Rules   []string `json:"rules"`   // that it was graded on: it failed those of Tickets, and passed the rest
	Tickets []Ticket `json:"tickets"` // numbered from 1
}

// A Ticket is one planted bug, as its reporter saw it.
type Ticket struct {
	Rule string `json:"rule"`
	Text string `json:"text"`
}

// ID tells one handout from another.
func (h *Handout) ID() string {
	sum := sha256.Sum256([]byte(h.Source))
	return fmt.Sprintf("%x", sum[:6])
}

// Planted reports whether a rule has a ticket.
func (h *Handout) Planted(id string) bool {
	return slices.ContainsFunc(h.Tickets, func(t Ticket) bool { return t.Rule == id })
}

// narrow keeps the rules that the handout was graded on, since nobody can
// be said to have broken another. Only those with a ticket have points to give.
func (h *Handout) narrow(selected []rules.Rule) ([]rules.Rule, error) {
	if h == nil {
		return nil, ErrNoHandout
	}
	var kept []rules.Rule
	for _, rule := range selected {
		if !h.Planted(rule.ID) {
			rule.Points = 0
		}
		if slices.Contains(h.Rules, rule.ID) {
			kept = append(kept, rule)
		}
	}
	if rules.Points(kept) == 0 {
		return nil, errors.New("none of these rules has a ticket in this pack; leave --stage and --rules out")
	}
	return kept, nil
}

// openHandout is a Handout without its JSON methods.
type openHandout Handout

// MarshalJSON writes gzipped JSON in base64, so that a glance at the
// pack's file, or a search of the pack, gives nothing away. It is no secret.
func (h *Handout) MarshalJSON() ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := json.NewEncoder(zipper).Encode((*openHandout)(h))
	err = errors.Join(err, zipper.Close())
	if err != nil {
		return nil, err
	}
	return json.Marshal(packed.Bytes())
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (h *Handout) UnmarshalJSON(data []byte) error {
	if err := h.unpack(data); err != nil {
		return fmt.Errorf("its handout is damaged: %w", err)
	}
	for _, ticket := range h.Tickets {
		if _, err := rules.Find(ticket.Rule); err != nil {
			return err
		}
	}
	return nil
}

func (h *Handout) unpack(data []byte) error {
	var packed []byte
	if err := json.Unmarshal(data, &packed); err != nil {
		return err
	}
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(unzipper, maxSize))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, (*openHandout)(h))
}
