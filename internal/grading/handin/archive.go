package handin

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
)

// unpack returns the top of an archive. What kind it is goes by its content, not its name.
func (f *FS) unpack(archive *entry) ([]*entry, error) {
	if archive.nesting >= maxNesting {
		return nil, unreadable("archives are nested more than %d deep", maxNesting)
	}
	if f.left.archives == 0 {
		return nil, unreadable("there are more than %d archives", maxArchives)
	}
	f.left.archives--
	content, err := f.randomAccess(archive)
	if err != nil {
		return nil, err
	}
	switch kind := KindOf(headOf(content)); kind {
	case Gzip:
		return f.unpackGzip(content)
	case Tar:
		return f.unpackTar(content)
	case Zip, Text: // a zip is read from its end, and may start with anything
		return f.unpackZip(content)
	default:
		return nil, unreadable("%s is %s, which cannot be unpacked; hand in a zip instead", archive.name, kind)
	}
}

// randomAccess returns an archive's bytes. One that is compressed inside another goes to a temporary file first.
func (f *FS) randomAccess(archive *entry) (*io.SectionReader, error) {
	switch {
	case archive.err != nil:
		return nil, archive.err
	case archive.section != nil:
		return archive.section, nil
	case archive.stream != nil && archive.size > f.left.unpacked:
		return nil, tooLarge()
	case archive.stream != nil:
		content, err := archive.stream()
		if err != nil {
			return nil, err
		}
		defer content.Close()
		return f.spool(content)
	}
	file, err := f.openDisk(archive)
	if err != nil {
		return nil, err
	}
	f.cleanUp = append(f.cleanUp, file.Close)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(file, 0, info.Size()), nil
}

func (f *FS) unpackZip(content *io.SectionReader) ([]*entry, error) {
	metered := &meter{content: content, left: &f.left.index}
	archive, err := zip.NewReader(metered, content.Size())
	metered.left = nil
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged("the zip is damaged", err)
	}
	members := newTree()
	for _, file := range archive.File {
		member := members.add(unicodeName(file), file.Mode())
		if member != nil {
			member.size = int64(file.UncompressedSize64)
			member.stream = func() (io.ReadCloser, error) { return openMember(file, member.name) }
		}
		if members.size() > f.left.index {
			return nil, tooLongAList()
		}
	}
	f.left.index -= members.size()
	return members.root.children, nil
}

// A meter bounds what is read while a zip lists its files, and so the memory that the list takes.
type meter struct {
	content io.ReaderAt
	left    *int64 // nil once the list is read
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left != nil {
		*m.left -= int64(len(p))
		if *m.left < 0 {
			return 0, tooLongAList()
		}
	}
	return m.content.ReadAt(p, offset)
}

func tooLongAList() *Error { return unreadable("the archive lists too many files; unpack it first") }

// unicodeName prefers the UTF-8 name that some tools store beside one in a local code page.
func unicodeName(file *zip.File) string {
	const (
		unicodePath = 0x7075 // the id of that extra field
		header      = 4      // a field's id and size
		nameAt      = 9      // after the header, a version and a checksum
	)
	for extra := file.Extra; len(extra) >= header; {
		id := binary.LittleEndian.Uint16(extra)
		size := int(binary.LittleEndian.Uint16(extra[2:]))
		end := min(header+size, len(extra))
		if id == unicodePath && end > nameAt {
			return string(extra[nameAt:end])
		}
		extra = extra[end:]
	}
	return file.Name
}

func openMember(file *zip.File, name string) (io.ReadCloser, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, unreadable("%s is in a zip with a password", name)
	}
	complaint := name + " cannot be unpacked"
	content, err := file.Open()
	if err != nil {
		return nil, damaged(complaint, err)
	}
	return compressed{content, complaint}, nil
}

const damagedTar = "the tar archive is damaged"

func (f *FS) unpackGzip(content *io.SectionReader) ([]*entry, error) {
	stream, err := gzip.NewReader(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return nil, damaged(damagedTar, err)
	}
	inner, err := f.spool(compressed{stream, damagedTar})
	if err != nil {
		return nil, err
	}
	if KindOf(headOf(inner)) != Tar {
		return nil, unreadable("the gzip file holds no tar archive; hand in a zip or retry.go itself")
	}
	return f.unpackTar(inner)
}

func (f *FS) unpackTar(content *io.SectionReader) ([]*entry, error) {
	cursor := io.NewSectionReader(content, 0, content.Size())
	archive := tar.NewReader(cursor)
	members := newTree()
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			f.left.index -= members.size()
			return members.root.children, nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, damaged(damagedTar, err)
		}
		f.left.index -= int64(entrySize + len(header.Name))
		if members.size() > f.left.index {
			return nil, tooLongAList()
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode = fs.ModeSymlink
		}
		member := members.add(header.Name, mode)
		if member != nil {
			offset, _ := cursor.Seek(0, io.SeekCurrent) // asking cannot fail
			member.size = header.Size
			member.section = io.NewSectionReader(content, offset, header.Size)
		}
	}
}

// compressed is a stream that can turn out damaged at any point.
type compressed struct {
	io.ReadCloser
	complaint string
}

func (c compressed) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(c.complaint, err)
	}
	return n, err
}

// damaged blames the archive for err, unless it came from the disk or already has its words.
func damaged(complaint string, err error) error {
	_, fromDisk := errors.AsType[*fs.PathError](err)
	_, worded := errors.AsType[*Error](err)
	if fromDisk || worded {
		return err
	}
	return unreadable("%s: %v", complaint, err)
}
