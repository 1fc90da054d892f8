package suite

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
)

func read(t *testing.T, body string) (*Suite, error) {
	s, err := submission.Tests.Read("a_test.go", strings.NewReader("package retry\nimport \"testing\"\n"+body))
	require.NoError(t, err)
	return Read(s)
}

func TestWhichTestsMakeTheirOwnBubble(t *testing.T) {
	s, err := read(t, `import st "testing/synctest"
		type rig struct{}
		func (rig) run(t *testing.T) { st.Test(t, nil) }
		func helper(t *testing.T) { rig{}.run(t) }
		func TestDirect(t *testing.T) { st.Test(t, nil) }
		func TestThroughHelpers(t *testing.T) { helper(t) }
		func TestPlain(t *testing.T) {}
		func Testify() {}
		func TestMain(m *testing.M) {}`)
	require.NoError(t, err)
	makes := map[string]bool{}
	for _, test := range s.Tests {
		makes[test.Name] = test.MakesBubble
	}
	assert.Equal(t, map[string]bool{"TestDirect": true, "TestThroughHelpers": true, "TestPlain": false}, makes)
	assert.NotNil(t, s.Main)
}

func TestWhatCountsAsAsserting(t *testing.T) {
	for body, want := range map[string]bool{
		`t.Error("x")`: true, `t.Fatalf("x")`: true, `t.FailNow()`: true, `check()`: true,
		`t.Log(err.Error())`: false, `_ = fmt.Errorf("x")`: false, `t.Skip()`: false,
	} {
		s, err := read(t, `import ("fmt"; "go.uber.org/goleak")
			var _, check = 0, func() { goleak.VerifyNone(nil) }
			func TestIt(t *testing.T) {`+body+`}`)
		require.NoError(t, err)
		assert.Equal(t, want, s.Tests[0].Asserts, body)
	}
}

func TestSuitesThatCannotRun(t *testing.T) {
	for body, want := range map[string]string{
		`func helper() {}`:             "there is no test",
		`func TestIt() {}`:             "the signature must be func TestIt(t *testing.T)",
		`func TestIt(b *testing.B) {}`: "the signature must be",
	} {
		_, err := read(t, body)
		assert.ErrorContains(t, err, want)
	}
}
