package order

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSkipPatternMatchesWholeNamesAtEachLevel(t *testing.T) {
	for want, skip := range map[string][]string{
		``:                        nil,
		`^A$/^b$`:                 {"A/b"},
		`^A$/^b$/^c$|^A$/^d$`:     {"A/b/c", "A/d"},
		`^A$/^1\.5_\(or\|so\)#1$`: {"A/1.5_(or|so)#1"},
	} {
		assert.Equal(t, want, Test{Skip: skip}.SkipPattern())
	}
}
