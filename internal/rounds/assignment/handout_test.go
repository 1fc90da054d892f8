package assignment

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
)

func fixOfCap() Assignment {
	return Assignment{Round: Fix, Handout: &Handout{
		Seed: 7, Source: "package retry", Rules: []string{"success", "cap"}, Tickets: []Ticket{{"cap", "It hammers."}},
	}}
}

func TestHandoutIsKeptOutOfSight(t *testing.T) {
	data, err := fixOfCap().Marshal()
	require.NoError(t, err)
	assert.NotContains(t, string(data), `cap"`)
	read, err := unmarshal(data)
	require.NoError(t, err)
	assert.Equal(t, fixOfCap(), read)

	_, err = unmarshal([]byte(strings.Replace(string(data), "H4sIAAAAAAAA/", "H4sIAAAAAAAA/AAAA", 1)))
	assert.ErrorContains(t, err, "its handout is damaged")
	_, err = unmarshal([]byte(`{"version": 1, "round": "fix"}`))
	assert.ErrorIs(t, err, ErrNoHandout)
}

func TestOnlyTheHandoutsRulesCount(t *testing.T) {
	asked := fixOfCap()
	selected, err := asked.Select()
	require.NoError(t, err)
	assert.Equal(t, []string{"success", "cap"}, rules.IDs(selected))
	assert.Equal(t, 6, rules.Points(selected))

	asked.Stage = rules.Core
	_, err = asked.Select()
	assert.ErrorContains(t, err, "none of these rules has a ticket")

	asked.Round = Write
	selected, err = asked.Select()
	require.NoError(t, err)
	assert.Equal(t, 50, rules.Points(selected))
}
