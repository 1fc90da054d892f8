package gradebook

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/retrykata/internal/grading/handin"
)

const (
	largest = 32 << 20
	utf8BOM = "\uFEFF"
)

// decode returns the text with plain line ends, and apart from it a UTF-8 byte order mark, if it had one.
func decode(file io.Reader) (text, bom string, err error) {
	data, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return "", "", err
	}
	if len(data) > largest {
		return "", "", fmt.Errorf("it is larger than %d MB", largest>>20)
	}
	kind := handin.KindOf(data)
	if kind != handin.Text {
		return "", "", fmt.Errorf("it is %s; save it as CSV UTF-8", kind)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) || bytes.Contains(decoded, []byte{0}) {
		// Guessing the code page could garble headers and comments that go back to the site.
		return "", "", errors.New("it is not UTF-8; save it as CSV UTF-8, or use the file as the site gave it")
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if bytes.HasPrefix(data, []byte(utf8BOM)) {
		bom = utf8BOM
	}
	return text, bom, nil
}

// A row is a line of the export. A cell past its end is empty.
type row []string

// at returns a cell, without the space around it.
func (r row) at(column int) string {
	if column < 0 || column >= len(r) {
		return ""
	}
	return strings.TrimSpace(r[column])
}

func (r row) filled() int {
	count := 0
	for column := range r {
		if r.at(column) != "" {
			count++
		}
	}
	return count
}

// find returns the column with a title, or -1.
func (r row) find(title string) int {
	return slices.IndexFunc(r, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), title) })
}

// split returns the rows that hold anything, without the empty columns on their left.
func split(text string, separator rune) []row {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	records, _ := reader.ReadAll() // with these settings, any text can be read

	var rows []row
	margin := len(text)
	for _, record := range records {
		first := slices.IndexFunc(record, func(cell string) bool { return strings.TrimSpace(cell) != "" })
		if first >= 0 {
			rows = append(rows, record)
			margin = min(margin, first)
		}
	}
	for i := range rows {
		rows[i] = rows[i][margin:]
	}
	return rows
}
