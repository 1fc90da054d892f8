package space

import (
	"math/rand/v2"
	"slices"
)

// A Cover finds few points that between them hold every pair of values that can
// stand together. Its seed is fixed, so every submission meets the same ones.
type Cover struct {
	values  []*Value
	covered [][]bool // by the indexes of two values
	random  *rand.Rand
	draft   draft
}

// NewCover returns a Cover of no values.
func NewCover() *Cover { return &Cover{random: rand.New(rand.NewPCG(21, 2))} }

// Add returns points for the pairs that these values make with each other and with those added before.
func (c *Cover) Add(values ...*Value) (points []Point) {
	known := len(c.values)
	c.values = append(c.values, values...)
	c.covered = append(c.covered, make([][]bool, len(values))...)
	for i, row := range c.covered {
		c.covered[i] = append(row, make([]bool, len(c.values)-len(row))...)
	}

	var pairs [][2]int
	for a := known; a < len(c.values); a++ {
		for b := range a {
			if c.values[a].Dimension != c.values[b].Dimension {
				pairs = append(pairs, [2]int{a, b})
			}
		}
	}
	c.random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	for _, pair := range pairs {
		if c.covered[pair[0]][pair[1]] {
			continue
		}
		if chosen := c.start(pair); chosen != nil {
			points = append(points, c.fill(chosen))
		}
	}
	return points
}

// start returns the pair, with a third value if it needs one to make sense, or nil.
func (c *Cover) start(pair [2]int) []int {
	point := c.point(pair[:])
	if c.draft.sound(point) {
		return pair[:]
	}
	for third, value := range c.values {
		if point[value.Dimension] != nil || !value.Enables {
			continue
		}
		if c.draft.sound(point.With(value)) {
			return []int{pair[0], pair[1], third}
		}
	}
	return nil
}

// fill adds the value that brings the most new pairs, for as long as there is one.
func (c *Cover) fill(chosen []int) Point {
	point := c.point(chosen)
	calls := depth(*c.draft.build(point))
	candidates := c.random.Perm(len(c.values))
	taken := func(i int) bool { return point[c.values[i].Dimension] != nil }
	candidates = slices.DeleteFunc(candidates, taken)
	for {
		best := c.best(candidates, chosen)
		if best < 0 {
			break
		}
		candidate := candidates[best]
		candidates = slices.Delete(candidates, best, best+1)

		// A value that cuts the run short would leave the others untried.
		wider := point.With(c.values[candidate])
		if c.draft.sound(wider) && depth(c.draft.scenario) >= calls {
			point = wider
			chosen = append(chosen, candidate)
			candidates = slices.DeleteFunc(candidates, taken)
		}
	}
	for _, a := range chosen {
		for _, b := range chosen {
			c.covered[a][b] = true
		}
	}
	return point
}

// best returns the position of the candidate that brings the most new pairs, or -1 if none brings any.
func (c *Cover) best(candidates, chosen []int) int {
	best := -1
	most := 0
	for position, candidate := range candidates {
		gain := 0
		for _, other := range chosen {
			if !c.covered[candidate][other] {
				gain++
			}
		}
		if gain > most {
			best = position
			most = gain
		}
	}
	return best
}

func (c *Cover) point(indexes []int) (p Point) {
	for _, i := range indexes {
		p = p.With(c.values[i])
	}
	return p
}
