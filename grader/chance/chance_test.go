package chance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func grid(n int, shape func(float64) float64) (draws []float64) {
	for i := range n {
		draws = append(draws, shape((float64(i)+0.5)/float64(n)))
	}
	return draws
}

func TestUneven(t *testing.T) {
	_, found := Subtle.Uneven(grid(900, func(u float64) float64 { return u }), 0)
	assert.False(t, found)

	worst, found := Decisive.Uneven(grid(300, func(u float64) float64 { return u / 2 }), 0)
	assert.True(t, found)
	assert.InDelta(t, 0.5, worst.To-worst.From, 1e-9)
}

func TestSlackIsForgivenAtAnySize(t *testing.T) {
	narrow := grid(1_000_000, func(u float64) float64 { return 0.005 + 0.99*u })
	_, found := Decisive.Uneven(narrow, 0.011)
	assert.False(t, found)
	_, found = Decisive.Uneven(narrow, 0)
	assert.True(t, found)
}

func TestCoinTosses(t *testing.T) {
	assert.False(t, Decisive.TooFew(0, 54, 0.5), "2^-54 is above e^-38")
	assert.True(t, Decisive.TooFew(0, 55, 0.5))
	assert.True(t, Decisive.TooMany(55, 55, 0.5))
	assert.False(t, Decisive.TooFew(55, 55, 0.5))
}
