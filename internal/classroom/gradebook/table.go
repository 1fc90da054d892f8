package gradebook

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/retrykata/internal/grading/handin"
)

const largest = 32 << 20

func decode(file io.Reader) (text string, bom bool, err error) {
	data, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return "", false, err
	}
	if len(data) > largest {
		return "", false, fmt.Errorf("it is larger than %d MB", largest>>20)
	}
	if kind := handin.KindOf(data); kind != handin.Text {
		return "", false, fmt.Errorf("it is %s; save it as CSV UTF-8", kind)
	}
	decoded, _, err := transform.Bytes(utf.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) || bytes.Contains(decoded, []byte{0}) {
		// Guessing the code page could garble headers and comments that go back to the site.
		return "", false, errors.New("it is not UTF-8; save it as CSV UTF-8, or use the file as the site gave it")
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(decoded))
	return text, bytes.HasPrefix(data, []byte("\uFEFF")), nil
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

var (
	numeral     = regexp.MustCompile(`^-?\d[\d.,]*$`)
	oneThousand = regexp.MustCompile(`^[1-9][.,]000$`)
)

func digitsOf(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == '\'':
			return -1
		case r == '٫': // the Arabic decimal mark
			return ','
		}
		return r
	}, cell)
}

func isNumber(cell string) bool { return numeral.MatchString(digitsOf(cell)) }

// maximumOf reads a column's maximum. Its last point or comma is the decimal mark.
func maximumOf(cell string) (maximum float64, decimal string, err error) {
	digits := digitsOf(cell)
	if oneThousand.MatchString(digits) {
		return 0, "", fmt.Errorf("the maximum %s can be read in two ways; write it as a plain whole number", cell)
	}
	decimal = "."
	if last := strings.LastIndexAny(digits, ".,"); last >= 0 {
		decimal = digits[last : last+1]
		digits = strings.NewReplacer(".", "", ",", "").Replace(digits[:last]) + "." + digits[last+1:]
	}
	maximum, err = strconv.ParseFloat(digits, 64)
	if err != nil || maximum <= 0 {
		return 0, "", fmt.Errorf("the maximum is %s; give the assignment its points, and export again", cell)
	}
	return maximum, decimal, nil
}

// markOf is empty for a cell with no mark in it.
func markOf(cell string) string {
	if cell == "-" {
		return ""
	}
	return cell
}

// asText keeps a name, which a student can choose, from running as a formula in a spreadsheet.
func asText(cell string) string {
	if len(cell) > 1 && strings.ContainsAny(cell[:1], "=+-@") {
		return "'" + cell
	}
	return cell
}
