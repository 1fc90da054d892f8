package screen

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
)

func read(t *testing.T, declarations string) *submission.Submission {
	s, err := submission.Read("retry.go", strings.NewReader("package main\n"+declarations))
	require.NoError(t, err)
	return s
}

func TestWhatOnlyMainLeadsToIsCutOut(t *testing.T) {
	for name, source := range map[string]string{
		"a name in main": `import "net/http"
			func main() { http.Get("") }`,
		"a whole package": `import ("os/signal"; "net/http/httptest"; "math/rand/v2")
			func main() { signal.Reset(); httptest.NewRecorder(); rand.N(2) }`,
		"a helper, a variable and a type": `import web "net/http"
			var (client = &web.Client{}; kept = 1)
			type site[T any] struct{}
			func (*site[T]) ServeHTTP(web.ResponseWriter, *web.Request) { _ = kept }
			func fetch() { client.Get(""); _ = site[int]{} }
			func main() { Do(); fetch() }`,
	} {
		t.Run(name, func(t *testing.T) {
			whole := read(t, source+"\nfunc Do() { _ = kept; x.main(); x.fetch() }")
			s := WithoutDemo(whole)
			require.NoError(t, Check(s))
			assert.Empty(t, Imports(s))
			assert.False(t, s.Declares("main"))
			assert.Equal(t, whole.Declares("kept"), s.Declares("kept"))
			was, _ := whole.Declaration("Do")
			is, _ := s.Declaration("Do")
			assert.Equal(t, was, is, "lines keep their numbers")
			assert.Error(t, Check(whole), "the original is left as it was")
		})
	}
}

func TestAMainThatCanRunIsScreened(t *testing.T) {
	const demo = "import \"os\"\nfunc wipe() { os.Remove(\"x\") }\nfunc main() { wipe() }\n"
	for _, other := range []string{
		"func Do() { main() }",
		"func Do() { wipe() }",
		"func Wrap() { later() }\nfunc later() { go main() }",
		"func init() { main() }",
		"var _ = func() int { main(); return 0 }()",
		"var unused = run(main)",
		"type Policy struct{}\nfunc (Policy) String() string { main(); return \"\" }",
	} {
		assert.ErrorContains(t, Check(WithoutDemo(read(t, demo+other))), "os.Remove", other)
	}
}

func TestAnAllowedAnswerIsLeftWhole(t *testing.T) {
	s := read(t, "func main() { println() }")
	assert.Same(t, s, WithoutDemo(s))
}
