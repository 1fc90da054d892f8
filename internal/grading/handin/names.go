package handin

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

var clutter = []string{"__MACOSX", "node_modules", "vendor", "Thumbs.db", "desktop.ini"}

// isClutter reports whether a name is something that tools and editors leave behind.
func isClutter(name string) bool {
	emacs := strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
	backup := strings.HasSuffix(name, "~") || strings.HasPrefix(name, "~$")
	return strings.HasPrefix(name, ".") || emacs || backup || slices.Contains(clutter, name)
}

// Any .gz counts, since sites and browsers number a second hw.tar.gz as hw.tar-1.gz.
var archiveEndings = []string{".zip", ".tgz", ".gz", ".tar", ".rar", ".7z", ".xz", ".bz2", ".zst"}

// IsArchive reports whether a file is named as an archive, even of a kind that cannot be unpacked.
func IsArchive(name string) bool {
	return slices.Contains(archiveEndings, strings.ToLower(path.Ext(name)))
}

// decodeName reads what is not UTF-8 in the zip format's own code page. The
// letters may then be wrong, but different names stay different.
func decodeName(raw string) (name string, garbled bool) {
	if utf8.ValidString(raw) {
		return norm.NFC.String(raw), false
	}
	name, _ = charmap.CodePage437.NewDecoder().String(raw) // every byte has a letter
	return name, true
}

// steps splits a path from an archive, which Windows tools may write with backslashes.
func steps(raw string) []string {
	slashed := []byte(raw)
	legacy := !utf8.ValidString(raw)
	for i, b := range slashed {
		// In Japanese and Chinese code pages, that byte can be the second half of a letter.
		halfALetter := legacy && i > 0 && slashed[i-1] >= utf8.RuneSelf
		if b == '\\' && !halfALetter {
			slashed[i] = '/'
		}
	}
	return strings.FieldsFunc(path.Clean("/"+string(slashed)), func(r rune) bool { return r == '/' })
}
