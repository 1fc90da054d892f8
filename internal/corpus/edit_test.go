package corpus

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = "a {\n\tb\n\tc(1,\n\t\t2)\n}\n"

func TestApply(t *testing.T) {
	for edit, want := range map[string]string{
		"- b\n+ d":                 "a {\n\td\n\tc(1,\n\t\t2)\n}\n",
		"- b":                      "a {\n\tc(1,\n\t\t2)\n}\n",
		"- c(1, 2)\n+ c()":         "a {\n\tb\n\tc()\n}\n",
		"= e\n=f":                  sample + "e\nf\n",
		"says: x\n- a\n+ z\n- b\n": "z {\n\tc(1,\n\t\t2)\n}\n",
	} {
		got, err := apply(edit, sample)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAnEditMustMatchOnce(t *testing.T) {
	for edit, want := range map[string]string{
		"- z":           "matches 0 times",
		"-":             "matches 0 times",
		"= b\n- b\n+ d": "matches 2 times",
	} {
		_, err := apply(edit, sample)
		assert.ErrorContains(t, err, want)
	}
}

func TestImportsFitTheCode(t *testing.T) {
	const head = "// import (this)\npackage p\n\nimport (\n"
	for code, want := range map[string]string{
		`var _ = time.Duration(math.Pi) * time.Second`:  "\t\"math\"\n\t\"time\"\n",
		`var _, _ = oldrand.Int(), rand.Int()`:          "\toldrand \"math/rand\"\n\trand \"math/rand/v2\"\n",
		`var _ = "see errors.Is" /* or fmt.Errorf */`:   "",
		`var _ = "http://" + strings.Clone("")`:         "\t\"strings\"\n",
		`func f(clock clock.Clock, log T) { log.Do() }`: "\t\"github.com/benbjohnson/clock\"\n",
		`var _ = T{time: 1}.time`:                       "",
		`func does not parse`:                           "\t\"os\"\n",
	} {
		assert.Equal(t, head+want+")\n"+code, withImports(head+"\t\"os\"\n)\n"+code))
	}
}
