// Package scratch makes the temporary folders that answers are built and run in.
package scratch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// New makes an empty folder, which the caller removes. Its path is absolute,
// since it is handed to processes that run in other folders.
func New() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "grade-")
	if err != nil {
		return "", fmt.Errorf("%w\nset %s to a folder that exists and that you may write in", err, Setting())
	}
	return dir, nil
}

// Setting is the environment variable that says where the folders go.
func Setting() string {
	if runtime.GOOS == "windows" {
		return "TMP"
	}
	return "TMPDIR"
}

// Env returns the settings that make a process keep its own temporary files in dir.
func Env(dir string) []string {
	return []string{"TMPDIR=" + dir, "TMP=" + dir, "GOTMPDIR=" + dir}
}
