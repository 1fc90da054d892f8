package likeness

import (
	"fmt"
	"go/format"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Mask hides what could tell a room whose code it is looking at.
type Mask struct {
	whole  map[string]bool // the words of everybody's names, and their ids
	author string          // run together, as Canvas gives a name
	spoken map[string]bool // the words in the code's strings, which can turn up in a report
}

// NewMask takes the names and ids of the author, and of the whole class.
func NewMask(author, class []string) *Mask {
	m := &Mask{whole: map[string]bool{}, spoken: map[string]bool{}}
	for _, name := range slices.Concat(author, class) {
		for _, part := range namePart.FindAllString(norm.NFC.String(name), -1) {
			m.whole[fold(part)] = true
		}
	}
	m.author = fold(strings.Join(author, " "))
	return m
}

var (
	namePart = regexp.MustCompile(`\p{Lu}?[\p{Ll}\pM]+|\p{Lu}+|\p{Lo}+|\d+`)
	verb     = regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z]`)
)

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

func (m *Mask) isPersonal(part string) bool {
	const shortest = 3 // bytes, so that i and fn stay
	part = fold(part)
	return len(part) >= shortest && (m.whole[part] || strings.Contains(m.author, part))
}

func (m *Mask) isAuthorsID(number string) bool {
	const shortest = 4 // digits; 100 and 500 are more likely the task's own numbers
	return len(number) >= shortest && m.whole[number] && strings.Contains(m.author, number)
}

// Code returns the declarations without comments, imports or main. Strings keep
// only their verbs, and names that hold a person's are replaced. Code that cannot be parsed gives nothing.
func (m *Mask) Code(texts []string) string {
	code, err := parse(texts)
	if err != nil {
		return ""
	}
	renamed := map[string]string{}
	var shown, last []string
	for _, p := range code.pieces {
		text := m.piece(p, renamed)
		switch {
		case strings.HasPrefix(text, "func main("):
		case strings.HasPrefix(text, "type Policy "): // everybody knows it
			last = append(last, text)
		default:
			shown = append(shown, text)
		}
	}
	text := strings.Join(append(shown, last...), "\n\n")
	tidy, err := format.Source([]byte(text))
	if err == nil {
		text = string(tidy)
	}
	return strings.TrimSpace(text)
}

func (m *Mask) piece(p piece, renamed map[string]string) string {
	var text strings.Builder
	text.WriteString(p.keyword)
	end := p.words[0].offset
	for _, w := range p.words {
		if w.token == token.SEMICOLON && w.text == "\n" {
			continue
		}
		text.WriteString(spacing(p.text[end:w.offset]))
		text.WriteString(m.word(w, renamed))
		end = w.offset + len(w.text)
	}
	return text.String()
}

var blankLine = regexp.MustCompile(`\n[ \t]*\n`)

// spacing keeps the layout of what lies between two words, and drops its comments.
func spacing(between string) string {
	switch {
	case blankLine.MatchString(between):
		return "\n\n"
	case strings.Contains(between, "\n"):
		return "\n"
	case between != "":
		return " "
	}
	return ""
}

func (m *Mask) word(w word, renamed map[string]string) string {
	parts := namePart.FindAllString(w.text, -1)
	switch {
	case w.token == token.STRING:
		for _, part := range parts {
			m.spoken[part] = true
		}
		kept := append([]string{"…"}, verb.FindAllString(w.text, -1)...)
		return `"` + strings.Join(kept, " ") + `"`
	case w.token == token.INT && m.isAuthorsID(w.text):
		return "someNumber"
	case w.imported != "":
		return packageName(w.imported)
	case w.own != "" && slices.ContainsFunc(parts, m.isPersonal):
		if renamed[w.text] == "" {
			renamed[w.text] = fmt.Sprint("name", len(renamed)+1)
		}
		return renamed[w.text]
	}
	return w.text
}

// Text hides the personal words that Code met in strings, in a report on that code.
func (m *Mask) Text(text string) string {
	return namePart.ReplaceAllStringFunc(text, func(part string) string {
		if m.spoken[part] && m.isPersonal(part) {
			return "…"
		}
		return part
	})
}
