package submission

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A candidate is a file that defines Do. Its syntax is not kept, as there may be many.
type candidate struct {
	name    string
	code    [sha256.Size]byte // of its text, white space aside
	stub    bool
	ofKata  bool
	ignored bool // by go build
}

// A preference tells candidates apart. They are tried in order, until one candidate is left.
type preference struct {
	rank    func(candidate) int // the lowest wins
	reason  string              // why a loser is passed over
	certain bool                // the loser was plainly not meant
}

const (
	namedAsDraft  = "it is named as a draft or an old copy"
	anotherAnswer = "it holds another answer"
)

var preferences = []preference{
	{func(c candidate) int { return oneIf(c.stub) }, "it is the untouched stub", true},
	{func(c candidate) int { return oneIf(!c.ofKata) }, "its Do is not the kata's", true},
	{func(c candidate) int { return oneIf(isDraft(c.name)) }, namedAsDraft, true},
	{func(c candidate) int { return oneIf(c.ignored) }, "go build leaves it out", true},
	{func(c candidate) int { return depthInTask(c.name) }, anotherAnswer + ", outside the topmost task folder", false},
	{func(c candidate) int { return archivesAround(c.name) }, anotherAnswer + ", inside an archive", false},
	{func(c candidate) int { return oneIf(!isNamedRetry(c.name)) }, anotherAnswer, false},
}

func oneIf(flawed bool) int {
	if flawed {
		return 1
	}
	return 0
}

// answer returns the file that is meant, with those that it needs.
func (s *survey) answer() (*Submission, error) {
	chosen, err := s.choose()
	if err != nil {
		return nil, err
	}
	files, err := s.assemble(chosen.name)
	if err != nil {
		return nil, err
	}
	s.noteUnused(files)
	answer, err := submissionOf(files)
	answer.PassedOver = s.passedOver()
	answer.Doubt = chosen.doubt
	return answer, err
}

// A choice is the file to grade.
type choice struct {
	name  string
	doubt string // why another may have been meant
}

func (s *survey) choose() (choice, error) {
	candidates, err := s.amongSource()
	if err != nil {
		return choice{}, err
	}
	if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.ofKata && !c.stub }) {
		more, err := s.amongOtherFiles()
		if err != nil {
			return choice{}, err
		}
		candidates = append(candidates, more...)
	}
	if len(candidates) == 0 {
		return s.withoutDo()
	}
	return s.best(candidates)
}

// likeliestFirst orders names so that other work does not use up the search.
func likeliestFirst(names []string) []string {
	var likely, rest []string
	for _, name := range names {
		if isNamedRetry(name) {
			likely = append(likely, name)
		} else {
			rest = append(rest, name)
		}
	}
	return append(likely, rest...)
}

func (s *survey) amongSource() ([]candidate, error) {
	var candidates []candidate
	for _, name := range likeliestFirst(s.names) {
		if !IsSource(name) {
			continue
		}
		data, err := s.search(name)
		if err == nil {
			candidates = appendIfDo(candidates, name, data)
			continue
		}
		err = s.noteIfFault(name, err)
		if err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// amongOtherFiles looks inside files of any name, such as retry.txt or a text box's page.
func (s *survey) amongOtherFiles() ([]candidate, error) {
	var candidates []candidate
	others := slices.DeleteFunc(likeliestFirst(s.names), isGo)
	for _, name := range others[:min(len(others), maxFiles)] {
		data, err := s.search(name)
		_, notGo := errors.AsType[*Fault](err)
		switch {
		case notGo:
			s.suspect = append(s.suspect, name)
		case err != nil:
			return nil, err
		case packageClause().MatchString(plainSpaces(decode(name, data))):
			candidates = appendIfDo(candidates, name, data)
		case isTyped(name) && definesDo().MatchString(decode(name, data)):
			s.note(name, Broken("the code in %s has no package clause", name))
		}
	}
	return candidates, nil
}

func appendIfDo(candidates []candidate, name string, data []byte) []candidate {
	if !strings.Contains(decode(name, data), "Do") {
		return candidates
	}
	file := parse(name, data)
	if !file.hasDo() {
		return candidates
	}
	return append(candidates, candidate{
		name:    name,
		code:    sha256.Sum256([]byte(strings.Join(strings.Fields(file.Text), " "))),
		stub:    file.isStub(),
		ofKata:  file.isOfKata(),
		ignored: !file.builds(),
	})
}

// withoutDo says what stood in the way or, failing that, picks a file for the build to complain about.
func (s *survey) withoutDo() (choice, error) {
	if s.obstacle != nil {
		return choice{}, s.obstacle
	}
	sources := slices.DeleteFunc(likeliestFirst(s.names), func(name string) bool { return !IsSource(name) })
	if len(sources) == 0 {
		return choice{}, s.noSource()
	}
	return choice{name: sources[0]}, nil
}

// narrow applies the preferences. The rivals are those that lost, but may have been meant.
func (s *survey) narrow(all []candidate) (left, rivals []candidate) {
	left = all
	for _, p := range preferences {
		if len(left) == 1 {
			break
		}
		lowest := p.rank(slices.MinFunc(left, func(a, b candidate) int { return p.rank(a) - p.rank(b) }))
		var kept []candidate
		for _, c := range left {
			if p.rank(c) == lowest {
				kept = append(kept, c)
				continue
			}
			s.reasons[c.name] = p.reason
			if !p.certain {
				rivals = append(rivals, c)
			}
		}
		left = kept
	}
	return left, rivals
}

func (s *survey) best(all []candidate) (choice, error) {
	left, rivals := s.narrow(all)
	winner := left[0]
	differs := func(c candidate) bool { return c.code != winner.code && !c.stub }
	if i := slices.IndexFunc(left, differs); i >= 0 {
		return choice{}, Broken("it is unclear which file is meant: %s and %s both define Do; hand in only one",
			winner.name, left[i].name)
	}
	for _, c := range all {
		if c.code == winner.code {
			s.reasons[c.name] = "it is the same as " + winner.name
		}
	}

	chosen := choice{name: winner.name}
	if i := slices.IndexFunc(rivals, differs); i >= 0 {
		chosen.doubt = fmt.Sprintf("%s was graded, but %s holds another answer", winner.name, rivals[i].name)
	}
	if winner.stub && len(s.suspect) > 0 {
		chosen.doubt = fmt.Sprintf("%s is the untouched stub, but the work may be in %s", winner.name, s.suspect[0])
	}
	return chosen, nil
}
