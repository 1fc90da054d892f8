package sandbox

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLandlockAllowsALibraryThatIsNotBesideTheLoader(t *testing.T) {
	_, err := exec.LookPath("gcc")
	if err != nil || landlockVersion() == 0 {
		t.Skip("this needs gcc and Landlock")
	}
	gcc := func(source string, args ...string) {
		cmd := exec.Command("gcc", append([]string{"-x", "c", "-"}, args...)...)
		cmd.Stdin = strings.NewReader(source)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
	}
	elsewhere := t.TempDir()
	program := filepath.Join(t.TempDir(), "program")
	gcc("int seven(void) { return 7; }", "-shared", "-fPIC", "-o", filepath.Join(elsewhere, "libseven.so"))
	gcc("int seven(void); int main(void) { return seven(); }",
		"-L", elsewhere, "-lseven", "-Wl,-rpath,"+elsewhere, "-o", program)

	exitCode := func(readable []string) int {
		cmd := exec.Command(program)
		cmd.Stdin = strings.NewReader("") // pipes, since the jail has no /dev/null
		cmd.Stdout = io.Discard
		cmd.Stderr = io.Discard
		process, err := Jail{Layers: []Layer{Landlock}, Libraries: readable}.Start(cmd)
		require.NoError(t, err)
		<-process.Exited
		return cmd.ProcessState.ExitCode()
	}
	assert.Equal(t, 7, exitCode(libraries(program)))
	assert.Equal(t, 127, exitCode([]string{loaderOf(program)}), "the jail does keep a program from other files")
}
