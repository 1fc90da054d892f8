package play

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEventsSpeakOfTheTestThatIsRunning(t *testing.T) {
	type state struct {
		test             int
		late, onRealTime bool
	}
	for told, want := range map[string]state{
		"confined":                         {test: BeforeTests},
		"confined late began failed":       {test: 0},
		"began realtime late failed":       {test: 0, late: true, onRealTime: true},
		"began realtime late began failed": {test: 1},
		"realtime began began late":        {test: 1, late: true, onRealTime: true},
		"began late ran exited":            {test: AfterTests},
		"began ran late exited":            {test: AfterTests, late: true},
	} {
		e := events(strings.Fields(told))
		assert.Equal(t, want, state{e.test(), e.late(), e.onRealTime()}, told)
	}
}

func TestWhichSubtestsAreBlamed(t *testing.T) {
	for printed, want := range map[string][]string{
		"--- FAIL: A (0s)": nil,
		"--- FAIL: A (0s)\n --- FAIL: A/b (0s)\n  --- FAIL: A/b/c (0s)\n --- FAIL: A/d (0s)": {"A/b/c", "A/d"},
		"=== RUN   A\n=== RUN   A/b\n=== RUN   A/c\npanic: boom":                             {"A/c"},
	} {
		assert.Equal(t, want, blamedSubtests(printed), printed)
	}
}

func TestOnlyTheLastTestsOwnOutputIsKept(t *testing.T) {
	const printed = "=== RUN   A\nfrom A\n--- PASS: A (0s)\n=== RUN   B\nfrom B\n=== RUN   B/c\nfrom c\n" +
		"--- PASS: B (0s)\nfrom TestMain\n"
	assert.Equal(t, "from B\nfrom c\nfrom TestMain\n", outputOf(lastTest(printed, 1), nil))
	assert.Equal(t, "from c\nfrom TestMain\n", outputOf(lastTest(printed, 1), []string{"B/c"}))
	assert.Equal(t, "from TestMain\n", outputOf(lastTest(printed, AfterTests), nil))
}
