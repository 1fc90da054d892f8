package change

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const before = "func f() {\n\ta := 1\n\n\tb := 2\n\tg(a, b)\n\th()\n}\n"

func TestSize(t *testing.T) {
	for after, want := range map[string]string{
		before:                                         "no line changed",
		strings.TrimSuffix(before, "\n"):               "no line changed",
		strings.ReplaceAll(before, "\n", "\r\n"):       "no line changed",
		strings.ReplaceAll(before, "\t", "  "):         "no line changed",
		strings.ReplaceAll(before, "\n\n", "\n"):       "no line changed",
		strings.ReplaceAll(before, "2", "3"):           "1 line added and 1 removed, of 6 handed out",
		"x\ny\n" + before:                              "2 lines added and 0 removed, of 6 handed out",
		strings.TrimPrefix(before, "func f() {\n\ta "): "1 line added and 2 removed, of 6 handed out",
		"": "0 lines added and 6 removed, of 6 handed out",
	} {
		assert.Equal(t, want, Between(before, after).String(), "%q", after)
	}
}

func TestDiffShowsLinesAsWritten(t *testing.T) {
	c := Between(before, strings.ReplaceAll(before, "\th()", "    h(a,  b)"))
	want := []string{"@@ -3,5 +3,5 @@", " ", " \tb := 2", " \tg(a, b)", "-\th()", "+    h(a,  b)", " }"}
	assert.Equal(t, want, c.Diff)
	assert.False(t, c.IsRewrite())
}

func TestIsRewrite(t *testing.T) {
	assert.True(t, Between(before, "func f() {\n\tk()\n}\n").IsRewrite())
	assert.True(t, Between(before, before+strings.Repeat("k()\n", 7)).IsRewrite(), "the old code is left unused")
}
