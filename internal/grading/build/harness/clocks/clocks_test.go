package clocks

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheMachineMakesAPulseLate(t *testing.T) {
	const ms = time.Millisecond
	var pulse Pulse
	for _, step := range []struct {
		name string
		now  reading
		late bool
	}{
		{"it slept for a beat", reading{wall: 1 * ms}, false},
		{"it woke a little late", reading{wall: 5 * ms}, false},
		{"it was kept waiting", reading{wall: 25 * ms}, true},
		{"which is told once", reading{wall: 26 * ms}, false},
		{"it was busy itself", reading{wall: 126 * ms, cpu: 99 * ms}, false},
		{"it was busy, on half a core", reading{wall: 146 * ms, cpu: 109 * ms}, true},
	} {
		assert.Equal(t, step.late, pulse.advance(step.now), step.name)
	}
}

func TestOtherCallersWaitUntilAGapIsReported(t *testing.T) {
	pulse := Pulse{last: reading{wall: -time.Hour}}
	reports := 0
	pulse.IfLate(func() {
		reports++
		assert.False(t, pulse.mu.TryLock())
	})
	assert.Equal(t, 1, reports)
}

func TestABubbleIsToldFromRealTime(t *testing.T) {
	assert.False(t, Fake())
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(2000 * 24 * time.Hour) // the longest run that the statement allows
		assert.True(t, Fake())
		new(Pulse).IfLate(func() { t.Error("fake time was taken for a gap") })
	})
}

func TestCPUTimeCanBeRead(t *testing.T) {
	before := cpuTime()
	for i := 0; i < 1e7 && cpuTime() == before; i++ {
		continue // some systems count in steps of 16ms
	}
	assert.Greater(t, cpuTime(), before)
}
