package sandbox

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestStatOfAProgramWithAnOddName(t *testing.T) {
	s := parseStat("42 (a) S 1 (b) R 7 42 42 0 -1 4194304 90 0 0 0 120 30 9 9 20 0 1 0 5 8192000 300 0\n")
	assert.Equal(t, 7, s.number(parentField))
	assert.Equal(t, Usage{CPU: 1500 * time.Millisecond, Memory: uint64(300 * os.Getpagesize())}, s.usage())
}

func TestAProcessThatIsGoneHasUsedNothing(t *testing.T) { assert.Zero(t, measure(-1)) }

func TestThisProcessIsMeasuredAndIsAChild(t *testing.T) {
	assert.Greater(t, measure(os.Getpid()).Memory, uint64(1<<20))
	assert.Contains(t, children(os.Getppid()), os.Getpid())
}
