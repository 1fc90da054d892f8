package gradebook

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"time"

	"example.com/retrykata/internal/classroom/roster"
)

// Feedback is what one student gets back.
type Feedback struct {
	Page   []byte // the report as HTML
	Report string // and as text
	Code   string // their own

	// Canvas shows the feedback under the name of one of their uploads.
	Upload, Attachment string
}

// ErrNoAttachment is for Canvas, which takes feedback only in return for a file.
var ErrNoAttachment = errors.New("there is no uploaded file to return it for")

// A FeedbackZip is the archive of feedback that a site imports.
type FeedbackZip struct {
	site    roster.Site
	data    bytes.Buffer
	archive *zip.Writer
}

// NewFeedbackZip starts an empty archive.
func (b *Book) NewFeedbackZip() *FeedbackZip {
	z := &FeedbackZip{site: b.Site}
	z.archive = zip.NewWriter(&z.data)
	return z
}

// Both sites split a name at underscores, and Canvas takes the first two numbers for the ids.
var (
	notInName = regexp.MustCompile(`[^\pL\pM\pN]+`)
	notLetter = regexp.MustCompile(`\PL+`)
	notInFile = regexp.MustCompile(`[^\pL\pM\pN.-]+`)
)

// Add adds a student's feedback.
func (z *FeedbackZip) Add(person Person, feedback Feedback) error {
	if z.site == roster.Moodle {
		name := cmp.Or(strings.TrimSpace(notInName.ReplaceAllString(person.Name, " ")), "Student")
		folder := fmt.Sprintf("%.60s_%s_assignsubmission_file_/", name, person.ID)
		return addToZip(z.archive, folder+pageName, feedback.Page)
	}
	if feedback.Attachment == "" {
		return ErrNoAttachment
	}
	content, err := feedback.likeTheUpload()
	if err != nil {
		return err
	}
	name := cmp.Or(strings.ToLower(notLetter.ReplaceAllString(person.Name, "")), "student")
	file := notInFile.ReplaceAllString(feedback.Upload, "-")
	if strings.HasPrefix(file, "link") { // which Canvas would take for a linked answer
		file = "my-" + file
	}
	return addToZip(z.archive, fmt.Sprintf("%.60s_%s_%s_%s", name, person.ID, feedback.Attachment, file), content)
}

// Bytes ends the archive.
func (z *FeedbackZip) Bytes() ([]byte, error) {
	err := z.archive.Close()
	return z.data.Bytes(), err
}

const pageName = "feedback.html"

// likeTheUpload returns a file of the kind that the upload's name promises.
func (f Feedback) likeTheUpload() ([]byte, error) {
	var data bytes.Buffer
	var err error
	switch strings.ToLower(path.Ext(f.Upload)) {
	case ".zip":
		archive := zip.NewWriter(&data)
		err = errors.Join(addToZip(archive, pageName, f.Page), archive.Close())
	case ".tgz", ".gz":
		stream := gzip.NewWriter(&data)
		err = errors.Join(writeTar(stream, f.Page), stream.Close())
	case ".tar":
		err = writeTar(&data, f.Page)
	case ".html":
		data.Write(f.Page)
	default:
		// The report comes last, so that the lines it names keep their numbers.
		data.WriteString(strings.TrimRight(f.Code, "\n") + "\n\n// Feedback\n//\n")
		for line := range strings.Lines(f.Report) {
			data.WriteString(strings.TrimRight("// "+line, " \n") + "\n")
		}
	}
	return data.Bytes(), err
}

// stamp is the same on every run, so that the same feedback makes the same file.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func addToZip(archive *zip.Writer, name string, content []byte) error {
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: stamp})
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}

func writeTar(w io.Writer, page []byte) error {
	archive := tar.NewWriter(w)
	err := archive.WriteHeader(&tar.Header{Name: pageName, Mode: 0o644, Size: int64(len(page)), ModTime: stamp})
	if err != nil {
		return err
	}
	_, err = archive.Write(page)
	return errors.Join(err, archive.Close())
}
