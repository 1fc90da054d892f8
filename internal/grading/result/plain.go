package result

import (
	"strconv"
	"strings"
	"unicode"
)

// unsafeToShow are the letters that move the cursor, turn text round or break a line, or that XML does not allow.
var unsafeToShow = []*unicode.RangeTable{
	unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point,
}

// logCommands escapes what CI logs take for a command anywhere in a line.
var logCommands = strings.NewReplacer("##[", `#\#[`, "##vso[", `#\#vso[`)

// Plain makes a stranger's text safe to show: one line of valid UTF-8, of about
// limit bytes at most, with control characters written out as escapes.
func Plain(text string, limit int) string {
	var plain strings.Builder
	for _, r := range text {
		if plain.Len() >= limit {
			plain.WriteString("…")
			break
		}
		switch {
		case r == '\t':
			plain.WriteByte(' ')
		case unicode.In(r, unsafeToShow...):
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			plain.WriteRune(r)
		}
	}
	return Uncommanded(logCommands.Replace(plain.String()))
}

// PlainCode is Plain for a line of source, which keeps its indent.
func PlainCode(line string, limit int) string {
	return Plain(strings.ReplaceAll(line, "\t", "    "), limit)
}

// Uncommanded escapes a line that starts with ::, which a CI log obeys even if it is indented.
func Uncommanded(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}
