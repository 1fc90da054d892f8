package corpus

import (
	"path"

	"github.com/rogpeppe/go-internal/txtar"
)

// SourceOf returns the source of the reference, or of an edit, by the name that Right or Wrong gives it.
// It makes only that edit, which is far quicker than making them all.
func SourceOf(name string) string {
	if name == "reference" {
		return Reference()
	}
	rule, edit := path.Split(name)
	pattern := "freedoms*.txtar"
	if rule != "" {
		pattern = "wrong/" + path.Clean(rule) + ".txtar"
	}
	for _, archive := range list(pattern) {
		for _, file := range txtar.Parse([]byte(read(archive))).Files {
			if file.Name == edit {
				return Edit(string(file.Data)).Source
			}
		}
	}
	panic("the corpus has no " + name)
}
