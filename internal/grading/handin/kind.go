package handin

import (
	"bytes"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

// A Kind is what a file's first bytes say that it is, as a message would put it.
type Kind string

// The kinds that can be read.
const (
	Text Kind = "text"
	Zip  Kind = "a zip or an office document"
	Gzip Kind = "a gzip archive"
	Tar  Kind = "a tar archive"
)

// HeadSize is how many bytes KindOf looks at.
const HeadSize = 512

var signatures = []struct {
	at    int
	bytes string
	kind  Kind
}{
	{0, "PK\x03\x04", Zip},
	{0, "PK\x05\x06", Zip},
	{0, "\x1f\x8b", Gzip},
	{257, "ustar\x00", Tar},
	{257, "ustar  \x00", Tar},
	{0, "Rar!", "a RAR archive"},
	{0, "7z\xbc\xaf", "a 7-Zip archive"},
	{0, "\xfd7zXZ", "an xz archive"},
	{0, "BZh", "a bzip2 archive"},
	{0, "\x28\xb5\x2f\xfd", "a Zstandard archive"},
	{0, "%PDF-", "a PDF"},
	{0, `{\rtf`, "rich text (RTF)"},
	{0, "\xd0\xcf\x11\xe0", "an office document"},
	{0, "\x89PNG", "a picture"},
	{0, "\xff\xd8\xff", "a picture"},
}

// KindOf names the kind of file that starts with head.
func KindOf(head []byte) Kind {
	for _, signature := range signatures {
		if len(head) > signature.at && bytes.HasPrefix(head[signature.at:], []byte(signature.bytes)) {
			return signature.kind
		}
	}
	return Text
}

var documentEndings = []string{".docx", ".odt", ".pages", ".xlsx", ".pptx"}

// Unpacks reports whether a file of this name and beginning is an archive to look into.
func Unpacks(name string, head []byte) bool {
	document := slices.Contains(documentEndings, strings.ToLower(path.Ext(name)))
	return !document && slices.Contains([]Kind{Zip, Gzip, Tar}, KindOf(head))
}

func headOf(content io.ReaderAt) []byte {
	head := make([]byte, HeadSize)
	n, _ := content.ReadAt(head, 0) // a short file has a short head
	return head[:n]
}

// HoldsArchive is Unpacks for a regular file on disk.
func HoldsArchive(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return Unpacks(name, headOf(file))
}
