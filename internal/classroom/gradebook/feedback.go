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
	Page   func(io.Writer) error // writes the report as HTML
	Report func(io.Writer) error // and as text
	Code   string                // their own

	// Canvas shows the feedback under the name of one of their uploads.
	Upload, Attachment string
}

// ErrNoAttachment is for Canvas, which takes feedback only in return for a file.
var ErrNoAttachment = errors.New("there is no uploaded file to return it for")

// A FeedbackZip is the archive of feedback that a site imports.
type FeedbackZip struct {
	site    roster.Site
	archive *zip.Writer
}

// NewFeedbackZip starts an empty archive.
func (b *Book) NewFeedbackZip(w io.Writer) *FeedbackZip {
	return &FeedbackZip{site: b.Site, archive: zip.NewWriter(w)}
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
	name := cmp.Or(strings.ToLower(notLetter.ReplaceAllString(person.Name, "")), "student")
	file := notInFile.ReplaceAllString(feedback.Upload, "-")
	if strings.HasPrefix(file, "link") { // which Canvas would take for a linked answer
		file = "my-" + file
	}
	file = fmt.Sprintf("%.60s_%s_%s_%s", name, person.ID, feedback.Attachment, file)
	return addToZip(z.archive, file, feedback.likeTheUpload)
}

// Close ends the archive.
func (z *FeedbackZip) Close() error { return z.archive.Close() }

const pageName = "feedback.html"

// likeTheUpload writes a file of the kind that the upload's name promises.
func (f Feedback) likeTheUpload(w io.Writer) error {
	switch strings.ToLower(path.Ext(f.Upload)) {
	case ".zip":
		archive := zip.NewWriter(w)
		return errors.Join(addToZip(archive, pageName, f.Page), archive.Close())
	case ".tgz", ".gz":
		stream := gzip.NewWriter(w)
		return errors.Join(f.asTar(stream), stream.Close())
	case ".tar":
		return f.asTar(w)
	case ".html":
		return f.Page(w)
	}
	return f.asSource(w)
}

// asSource puts the report last, so that the lines it names keep their numbers.
func (f Feedback) asSource(w io.Writer) error {
	var report, source strings.Builder
	if err := f.Report(&report); err != nil {
		return err
	}
	source.WriteString(strings.TrimRight(f.Code, "\n") + "\n\n// Feedback\n//\n")
	for line := range strings.Lines(report.String()) {
		source.WriteString(strings.TrimRight("// "+line, " \n") + "\n")
	}
	_, err := io.WriteString(w, source.String())
	return err
}

func (f Feedback) asTar(w io.Writer) error {
	var page bytes.Buffer
	if err := f.Page(&page); err != nil {
		return err
	}
	archive := tar.NewWriter(w)
	header := &tar.Header{Name: pageName, Mode: 0o644, Size: int64(page.Len()), ModTime: stamp}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := page.WriteTo(archive)
	return errors.Join(err, archive.Close())
}

// stamp is the same on every run, so that the same feedback makes the same file.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func addToZip(archive *zip.Writer, name string, write func(io.Writer) error) error {
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: stamp})
	if err != nil {
		return err
	}
	return write(file)
}
