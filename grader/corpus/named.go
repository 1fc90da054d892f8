package corpus

import (
	"io/fs"
	"path"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/retrykata"
)

// SourceOf returns the source of the reference, or of an edit, by the name that Right or Wrong gives it.
// It makes only that edit, which is far quicker than making them all.
func SourceOf(name string) string {
	if name == "reference" {
		return Reference()
	}
	rule, edit := path.Split(name)
	patterns := []string{"freedoms*.txtar"}
	if rule != "" {
		file := path.Clean(rule) + ".txtar"
		patterns = []string{"wrong/" + file, "wrong/for-tests/" + file}
	}
	for _, pattern := range patterns {
		archives, _ := fs.Glob(retrykata.Source, dir+pattern)
		for _, archive := range archives {
			for _, file := range txtar.Parse([]byte(read(archive))).Files {
				if file.Name == edit {
					return Edit(string(file.Data)).Source
				}
			}
		}
	}
	panic("the corpus has no " + name)
}
