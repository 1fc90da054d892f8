package submission

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/handin"
)

// A candidate is a file that defines Do. Its syntax is not kept, as there may be many.
type candidate struct {
	name    string
	code    [sha256.Size]byte // of its text, white space aside
	stub    bool
	ofKata  bool // it speaks of a Policy, so its Do is not some other program's
	ignored bool // by go build
}

// A preference tells candidates apart. They are tried in order, until one candidate is left.
type preference struct {
	rank    func(candidate) int // the lowest wins
	reason  string              // why a loser is passed over
	certain bool                // the loser was plainly not meant
}

var preferences = []preference{
	{against(func(c candidate) bool { return c.stub }), "it is the untouched stub", true},
	{against(func(c candidate) bool { return !c.ofKata }), "its Do is not the kata's", true},
	{against(func(c candidate) bool { return isDraft(c.name) }), "it is named as a draft or an old copy", true},
	{against(func(c candidate) bool { return c.ignored }), "go build leaves it out", true},
	{depthOfTask, "it holds another answer, outside the topmost task folder", false},
	{archivesAround, "it holds another answer, inside an archive", false},
	{against(func(c candidate) bool { return !isNamedRetry(c.name) }), "it holds another answer", false},
}

func against(flaw func(candidate) bool) func(candidate) int {
	return func(c candidate) int {
		if flaw(c) {
			return 1
		}
		return 0
	}
}

var (
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	draftWord = regexp.MustCompile(`(?i)(^|\PL|retry)(old|older|prev|previous|backups?|bak|copy|` +
		`drafts?|orig|original|scratch|tmp|temp|unused|wip)(\PL|retry|$)`)
)

func isDraft(name string) bool {
	return draftWord.MatchString(wordBreak.ReplaceAllString(name, "$1 $2"))
}

// isNamedRetry holds for retry-1.go and retry_final.go too, so that plain retry.go does not win over those.
func isNamedRetry(name string) bool {
	return strings.Contains(strings.ToLower(path.Base(name)), "retry")
}

func depthOfTask(c candidate) int {
	const notInTask = 1 << 20
	if path.Base(path.Dir(c.name)) != "task" {
		return notInTask
	}
	return strings.Count(c.name, "/")
}

func archivesAround(c candidate) int {
	count := 0
	for folder := range strings.SplitSeq(path.Dir(c.name), "/") {
		if handin.IsArchive(folder) {
			count++
		}
	}
	return count
}

// A choice is the file to grade.
type choice struct {
	name  string
	doubt string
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
		err = s.stumble(name, err)
		if err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// amongOtherFiles looks inside files of any name, such as retry.txt or a text box's page.
func (s *survey) amongOtherFiles() ([]candidate, error) {
	var candidates []candidate
	others := slices.DeleteFunc(likeliestFirst(s.names), sourceName.MatchString)
	for _, name := range others[:min(len(others), maxFiles)] {
		data, err := s.search(name)
		_, notGo := errors.AsType[*Fault](err)
		switch {
		case notGo:
			s.suspect = append(s.suspect, name)
		case err != nil:
			return nil, err
		case packageClause.MatchString(plainSpaces(decode(name, data))):
			candidates = appendIfDo(candidates, name, data)
		case typedName.MatchString(name) && definesDo.MatchString(decode(name, data)):
			_ = s.stumble(name, Broken("the code in %s has no package clause", name)) // a Fault is only noted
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
		ofKata:  strings.Contains(file.Text, "Policy"),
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

func (s *survey) best(all []candidate) (choice, error) {
	left := slices.Clone(all)
	var rivals []candidate
	for _, p := range preferences {
		lowest := p.rank(slices.MinFunc(left, func(a, b candidate) int { return p.rank(a) - p.rank(b) }))
		left = slices.DeleteFunc(left, func(c candidate) bool {
			if p.rank(c) == lowest {
				return false
			}
			s.reasons[c.name] = p.reason
			if !p.certain {
				rivals = append(rivals, c)
			}
			return true
		})
	}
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
