package plant

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

var two = []string{"attempts", "cap"}

// byLabels judges one or two bugs of those rules as the corpus labels them.
func byLabels() Judge {
	lost := map[string][]string{}
	bugs := corpus.Bugs()
	for _, a := range bugs {
		if a.Rule != two[0] && a.Rule != two[1] {
			continue
		}
		alone, _ := sourceWith([]corpus.Bug{a})
		lost[alone] = []string{a.Rule}
		for _, b := range bugs {
			if a.Rule == two[0] && b.Rule == two[1] && a.Base == b.Base {
				both, _ := sourceWith([]corpus.Bug{a, b})
				lost[both] = two
			}
		}
	}
	return func(source string) ([]string, error) { return lost[source], nil }
}

func TestASeedMeansOnePlanting(t *testing.T) {
	judge := byLabels()
	sources := map[string]bool{}
	for seed := range uint64(10) {
		first, err := Choose(Order{seed, 2, two}, judge)
		require.NoError(t, err)
		again, err := Choose(Order{seed, 2, two}, judge)
		require.NoError(t, err)
		assert.Equal(t, first, again)
		assert.NotEqual(t, first.Bugs[0].Rule, first.Bugs[1].Rule)
		sources[first.Source] = true
	}
	assert.Greater(t, len(sources), 4)
}

func TestAnUnfairDrawIsPassedOver(t *testing.T) {
	judge := byLabels()
	usual, err := Choose(Order{1, 2, two}, judge)
	require.NoError(t, err)
	mended, _ := sourceWith(usual.Bugs[1:])

	for name, odd := range map[string]struct {
		source string
		lost   []string
	}{
		"one bug hides the other":       {usual.Source, two[:1]},
		"together they block a third":   {usual.Source, []string{"attempts", "cap", "clock"}},
		"a mend leaves its ticket open": {mended, two},
	} {
		other, err := Choose(Order{1, 2, two}, func(source string) ([]string, error) {
			if source == odd.source {
				return odd.lost, nil
			}
			return judge(source)
		})
		require.NoError(t, err, name)
		assert.NotEqual(t, usual.Source, other.Source, name)
	}
}

func TestWhatCannotBePlanted(t *testing.T) {
	broken := func(string) ([]string, error) { return nil, errors.New("no compiler") }
	complaints := map[int]string{0: "from 1 to", MostBugs + 1: "from 1 to", 3: "no room for 3", 2: "no compiler"}
	for count, want := range complaints {
		_, err := Choose(Order{1, count, two}, broken)
		assert.ErrorContains(t, err, want)
	}
}
