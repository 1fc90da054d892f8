package sandbox

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// strictProfile allows only what it takes to start a program. The system's
// folders change with macOS, so looseProfile is there for the day that it is not enough.
const (
	strictProfile = `(version 1)
(deny default)
(allow process-exec (literal (param "PROGRAM")))
(allow file-read* file-map-executable
  (literal (param "PROGRAM")) (literal "/") (literal "/dev/urandom")
  (subpath "/usr/lib") (subpath "/System/Library") (subpath "/System/Cryptexes")
  (subpath "/System/Volumes/Preboot/Cryptexes") (subpath "/private/var/db/dyld"))
(allow file-read-metadata sysctl-read)
(allow signal process-info* (target self))
(allow file-write-data (literal (param "STDOUT")) (literal (param "STDERR")))`

	looseProfile = `(version 1)
(allow default)
(deny network* file-write* process-fork process-exec mach-lookup signal)
(allow process-exec (literal (param "PROGRAM")))
(allow signal (target self))
(allow file-write-data (literal (param "STDOUT")) (literal (param "STDERR")))`
)

// Jails returns the jails to try, the strongest first. Inside another sandbox, only the last works.
func Jails(string) []Jail {
	return []Jail{{Layers: []Layer{Seatbelt}}, {Layers: []Layer{LooseSeatbelt}}, {}}
}

// System describes what the jails depend on.
func System() string {
	build, _ := unix.Sysctl("kern.osversion")
	return build
}

// start goes through sandbox-exec, which confines itself and then becomes the program.
func (j Jail) start(cmd *exec.Cmd) (*Process, error) {
	if len(j.Layers) == 0 {
		return launch(cmd)
	}
	profile := strictProfile
	if j.Has(LooseSeatbelt) {
		profile = looseProfile
	}
	args := []string{sandboxExec, "-p", profile}
	paths := map[string]string{"PROGRAM": cmd.Path, "STDOUT": nameOf(cmd.Stdout), "STDERR": nameOf(cmd.Stderr)}
	for parameter, path := range paths {
		resolved, err := filepath.EvalSymlinks(path) // rules see /private/var, never /var
		if err != nil {
			return nil, err
		}
		args = append(args, "-D", parameter+"="+resolved)
	}
	args = append(args, cmd.Path)
	cmd.Args = append(args, cmd.Args[1:]...)
	cmd.Path = sandboxExec
	return launch(cmd)
}

func nameOf(output io.Writer) string {
	if file, ok := output.(*os.File); ok {
		return file.Name()
	}
	return os.DevNull
}
