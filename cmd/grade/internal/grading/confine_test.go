package grading

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/cmd/grade/internal/sandbox"
	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/corpus"
	"example.com/retrykata/grader/rules"
)

// tryInInit grades, with the screen off, an answer whose init prints what an attempt came to.
func tryInInit(t *testing.T, attempt string) string {
	selected, err := rules.Select("", []string{"success"})
	require.NoError(t, err)
	grader, err := New(t.Context(), selected, io.Discard)
	require.NoError(t, err)
	grader.screen = func(*submission.Submission) error { return nil }

	source := corpus.Edit(t, "= func init() { "+strings.ReplaceAll(attempt, "\n", "\n=")+"; os.Exit(3) }").Source
	r, err := grader.Grade(t.Context(), "intruder", func() (*submission.Submission, error) {
		return submission.Read("retry.go", strings.NewReader(source))
	})
	require.NoError(t, err)
	require.NotNil(t, r.Rules[0].Scenario, "%+v", r.Problems)
	return r.Rules[0].Scenario.Output
}

func TestNoEnvironmentIsPassedOn(t *testing.T) {
	t.Setenv("A_SECRET", "hunter2")
	assert.Equal(t, "[GOMAXPROCS=1 GOGC=50]", tryInInit(t, `fmt.Println(slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, "SYSTEMROOT=") }))`))
}

func TestLandlockDeniesFiles(t *testing.T) {
	if !sandbox.Available().Files {
		t.Skip("this system has no Landlock")
	}
	secret := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(secret, []byte("hunter2"), 0o666))

	printed := tryInInit(t, fmt.Sprintf(`const secret = %q; _, read := os.ReadFile(secret); _, list := os.ReadDir(".")
		fmt.Println(os.IsPermission(read), os.IsPermission(list), os.IsPermission(os.WriteFile(secret, nil, 0)),
		os.IsPermission(os.WriteFile(secret+"2", nil, 0)), os.IsPermission(os.Remove(secret)))`, secret))
	assert.Equal(t, "true true true true true", printed)

	// The grader itself is not confined, and finds the file as it was.
	data, err := os.ReadFile(secret)
	require.NoError(t, err)
	assert.Equal(t, "hunter2", string(data))
}

func TestLandlockDeniesTheNetwork(t *testing.T) {
	if !sandbox.Available().TCP {
		t.Skip("this system's Landlock has no network rules")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	reachable, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	require.NoError(t, reachable.Close())

	const dial = `_, err := net.Dial(%q, %q); fmt.Println(errors.Is(err, os.ErrPermission))`
	assert.Equal(t, "true", tryInInit(t, fmt.Sprintf(dial, "tcp", listener.Addr())))

	if sandbox.Available().UDP {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(t, err)
		defer socket.Close()
		assert.Equal(t, "true", tryInInit(t, fmt.Sprintf(dial, "udp", socket.LocalAddr())))
	}
}
