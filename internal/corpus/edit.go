package corpus

import (
	"fmt"
	"strings"
)

// Edit applies an edit in the form that the package's comment gives.
func Edit(edit string) Answer {
	answer, err := edited(edit)
	if err != nil {
		panic(err)
	}
	return answer
}

func edited(edit string) (Answer, error) {
	label := func(key string) string {
		_, rest, _ := strings.Cut("\n"+edit, "\n"+key+": ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	source := Reference()
	if from := label("from"); from != "" {
		source = rightAnswer(from)
	}
	source, err := apply(edit, source)
	if err != nil {
		return Answer{}, err
	}
	return Answer{
		Source: withImports(source),
		Rule:   label("rule"),
		Loses:  strings.Fields(label("also")),
		Says:   label("says"),
		Keeps:  strings.Fields(label("keeps")),
		Line:   label("line"),
	}, nil
}

// apply makes an edit's changes, and leaves the imports as they are.
func apply(edit, source string) (string, error) {
	lines := strings.Split(edit, "\n")
	for len(lines) > 0 {
		switch {
		case strings.HasPrefix(lines[0], "="):
			source += take(&lines, "=") + "\n"
		case strings.HasPrefix(lines[0], "-"):
			removed := take(&lines, "-")
			added := take(&lines, "+")
			changed, err := replace(source, removed, added)
			if err != nil {
				return "", err
			}
			source = changed
		default:
			lines = lines[1:]
		}
	}
	return source, nil
}

// take removes the first lines for as long as they start with a marker, and returns their text.
func take(lines *[]string, marker string) string {
	var texts []string
	for _, line := range *lines {
		text, marked := strings.CutPrefix(line, marker)
		if !marked {
			break
		}
		texts = append(texts, strings.TrimPrefix(text, " "))
	}
	*lines = (*lines)[len(texts):]
	return strings.Join(texts, "\n")
}

func replace(source, removed, added string) (string, error) {
	words := strings.Fields(removed)
	var before, after string
	matches := 0
	for start := 0; len(words) > 0; start++ {
		skipped := strings.Index(source[start:], words[0])
		if skipped < 0 {
			break
		}
		start += skipped
		rest, found := cutWords(source[start:], words)
		if found {
			before = source[:start]
			after = rest
			matches++
		}
	}
	if matches != 1 {
		return "", fmt.Errorf("an edit must match once, but this matches %d times:\n%s", matches, removed)
	}
	if added == "" && strings.HasPrefix(after, "\n") {
		// A blank line would show where something was taken out.
		before = strings.TrimSuffix(strings.TrimRight(before, "\t"), "\n")
	}
	return before + added + after, nil
}

// cutWords is strings.CutPrefix for words with any white space between them.
func cutWords(text string, words []string) (rest string, found bool) {
	for i, word := range words {
		if i > 0 {
			text = strings.TrimLeft(text, " \t\n")
		}
		text, found = strings.CutPrefix(text, word)
		if !found {
			return "", false
		}
	}
	return text, true
}
