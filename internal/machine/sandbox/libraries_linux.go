package sandbox

import (
	"debug/elf"
	"io"
	"os/exec"
	"regexp"
	"strings"
)

// loaderSettings are what the loader reads to find a library that is not beside it.
var loaderSettings = []string{"/etc/ld.so.cache", "/etc/ld.so.preload"}

// listed matches "libc.so.6 => /usr/lib/libc.so.6 (0x7f…)".
var listed = regexp.MustCompile(`(?m)=> (/.*) \(0x|^\s*(/.*?) \(0x`)

// libraries returns the files that are read as a program starts: with the race
// detector, libc and its loader. Only the loader knows where they are, so it is asked.
func libraries(program string) []string {
	loader := loaderOf(program)
	if loader == "" {
		return nil
	}
	list := exec.Command(loader, "--list", program)
	list.Env = []string{}
	out, _ := list.Output() // if it fails, so will the jail's trial
	needed := append([]string{loader}, loaderSettings...)
	for _, match := range listed.FindAllStringSubmatch(string(out), -1) {
		needed = append(needed, match[1]+match[2])
	}
	return needed
}

// loaderOf returns "" for a program that is statically linked.
func loaderOf(program string) string {
	file, err := elf.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(segment.Open())
			return strings.TrimRight(string(name), "\x00")
		}
	}
	return ""
}
