package submission

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	sourceName = regexp.MustCompile(`(?i)\.go(\.txt)?$`)
	testName   = regexp.MustCompile(`(?i)_test([ -]\(?\d+\)?)?\.go(\.txt)?$`) // also as browsers and course sites number copies
)

// IsSource reports whether a file is named as Go source, other than a test.
func IsSource(name string) bool { return sourceName.MatchString(name) && !testName.MatchString(name) }

func (e Entry) isSource() bool { return IsSource(e.Path) }

// holdsAnswer looks inside a file of any name, such as retry.txt.
func (e Entry) holdsAnswer() bool {
	files, err := readFiles([]Entry{e})
	return err == nil && files[0].Syntax.Name.Name != "" && files[0].hasDo()
}

// locate reads the source files of the one folder that holds the answer.
func locate(entries []Entry) ([]*File, error) {
	if len(entries) > maxEntries {
		return nil, tooManyEntries()
	}
	folders := map[string][]Entry{}
	for _, entry := range entries {
		if strings.Count(entry.Path, "/") > maxDepth {
			return nil, Refuse("folders are nested more than %d deep", maxDepth)
		}
		if entry.isSource() {
			folders[path.Dir(entry.Path)] = append(folders[path.Dir(entry.Path)], entry)
		}
	}
	if len(folders) == 0 {
		for _, entry := range entries[:min(len(entries), maxFiles)] {
			if entry.holdsAnswer() {
				folders[path.Dir(entry.Path)] = append(folders[path.Dir(entry.Path)], entry)
			}
		}
	}
	candidates := candidateFolders(slices.Sorted(maps.Keys(folders)), entries)
	if len(candidates) == 0 {
		return nil, noSource(entries, len(folders) > 0)
	}

	var chosen []*File
	for _, folder := range candidates {
		files, err := readFiles(folders[folder])
		if err != nil {
			return nil, err
		}
		if hasDo(chosen) && hasDo(files) {
			return nil, Broken("%s and %s both hold an answer; hand in only one", path.Dir(chosen[0].Name), folder)
		}
		if chosen == nil || hasDo(files) {
			chosen = files
		}
	}
	for _, entry := range entries {
		if ext := path.Ext(entry.Path); path.Dir(entry.Path) == path.Dir(chosen[0].Name) && slices.Contains([]string{".s", ".S", ".syso"}, ext) {
			return nil, &Fault{Refused: true, Problems: []Problem{{File: entry.Path, Line: 1, Message: "assembly is not allowed"}}}
		}
	}
	return chosen, nil
}

// maxFolders bounds the reading that a search for Do can cause.
const maxFolders = 50

// candidateFolders prefers the topmost task folders, and never offers a part of the kata's own checkout.
func candidateFolders(folders []string, entries []Entry) []string {
	depth := func(folder string) int { return strings.Count(path.Clean("/"+folder+"/x"), "/") }
	slices.SortStableFunc(folders, func(a, b string) int { return depth(a) - depth(b) })

	for _, entry := range entries {
		if top, _, found := strings.Cut("/"+entry.Path, "/grader/"); found && slices.Contains(folders, path.Join(".", top, "solution")) {
			folders = slices.DeleteFunc(folders, func(folder string) bool {
				return slices.ContainsFunc([]string{"solution", "grader", "cmd", "docs"}, func(own string) bool {
					return strings.HasPrefix("/"+folder+"/", top+"/"+own+"/")
				})
			})
		}
	}
	tasks := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return path.Base(folder) != "task" })
	if len(tasks) > 0 {
		top := depth(tasks[0])
		folders = slices.DeleteFunc(tasks, func(folder string) bool { return depth(folder) > top })
	} else if i := slices.IndexFunc(entries, func(e Entry) bool { return path.Base(path.Dir(e.Path)) == "task" }); i >= 0 {
		reference := path.Join(path.Dir(entries[i].Path), "../solution")
		folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == reference })
	}
	return folders[:min(len(folders), maxFolders)]
}

func noSource(entries []Entry, onlyKata bool) *Fault {
	if onlyKata {
		return Refuse("there is no Go source in the task folder")
	}
	var names []string
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Path, "/") {
			names = append(names, entry.Path)
		}
	}
	switch {
	case len(names) == 0:
		return Refuse("there is no Go source: the hand-in is empty")
	case len(names) > 3:
		names = append(names[:3], "…")
	}
	return Refuse("there is no Go source, only %s", strings.Join(names, ", "))
}
