package gradebook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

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
	last := strings.LastIndexAny(digits, ".,")
	if last >= 0 {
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
