package submission

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// IsZip reports whether a file is named as a zip.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// Unzip lists an archive. A folder's path ends in a slash. Nothing is ever
// written to disk, so a name cannot lead anywhere.
func Unzip(archive io.ReaderAt, size int64) ([]Entry, error) {
	reader, err := zip.NewReader(archive, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	var entries []Entry
	for _, file := range reader.File {
		name := file.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's default
		}
		name = norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
		entry := Entry{Path: path.Clean("/" + name)[1:]}
		if entry.Path == "" || slices.ContainsFunc(strings.Split(entry.Path, "/"), IsClutter) {
			continue
		}
		if strings.HasSuffix(name, "/") {
			entry.Path += "/"
		} else if file.Mode().IsRegular() {
			entry.Open = func() (io.ReadCloser, error) { return openMember(file, entry.Path) }
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// A member is a file in a zip. Failing to read it is the hand-in's fault, not the grader's.
type member struct {
	io.ReadCloser
	name string
}

func openMember(file *zip.File, name string) (io.ReadCloser, error) {
	if file.Flags&1 != 0 {
		return nil, Refuse("%s is in a zip with a password", name)
	}
	content, err := file.Open()
	if err != nil {
		return nil, Refuse("%s cannot be unpacked: %v", name, err)
	}
	return member{content, name}, nil
}

func (m member) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = Refuse("%s cannot be unpacked: %v", m.name, err)
	}
	return n, err
}

// expandZips opens the zips of a hand-in, level by level, until Go source turns up.
func expandZips(entries []Entry) ([]Entry, error) {
	room := maxZip
	for level := 0; !slices.ContainsFunc(entries, Entry.isSource) && slices.ContainsFunc(entries, Entry.isZip); level++ {
		if level == maxNesting {
			return nil, Refuse("zips are nested more than %d deep", maxNesting)
		}
		var next []Entry
		for _, entry := range entries {
			if !entry.isZip() {
				next = append(next, entry)
				continue
			}
			data, err := entry.ReadUpTo(room)
			if err != nil {
				return nil, err
			}
			if room -= len(data); room < 0 {
				return nil, Refuse("the zip is larger than %d MB", maxZip>>20)
			}
			members, err := Unzip(bytes.NewReader(data), int64(len(data)))
			if err != nil {
				return nil, Refuse("the zip is damaged: %v", err)
			}
			for _, m := range members {
				if len(entries) > 1 {
					m.Path = entry.Path + "/" + m.Path
				}
				next = append(next, m)
			}
			if len(next) > maxEntries {
				return nil, tooManyEntries()
			}
		}
		entries = next
	}
	return entries, nil
}

func (e Entry) isZip() bool { return IsZip(e.Path) }
