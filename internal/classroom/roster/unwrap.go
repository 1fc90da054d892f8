package roster

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/handin"
	"example.com/retrykata/internal/grading/submission"
)

// An item is a file or folder of the download. An archive is a file.
type item struct {
	path, name string
	isFolder   bool
}

// as makes the item an upload, under the name that the student gave it.
func (it item) as(name string) Upload { return Upload{Part: handin.Part{Path: it.path, Name: name}} }

func (it item) namedBySite() bool {
	return moodleName.MatchString(it.name) || !it.isFolder && len(canvasReadings(it)) > 0
}

func list(download fs.FS, folder string) ([]item, error) {
	children, err := fs.ReadDir(download, folder)
	var items []item
	for _, child := range children {
		items = append(items, item{
			path:     path.Join(folder, child.Name()),
			name:     child.Name(),
			isFolder: child.IsDir() && !handin.IsArchive(child.Name()),
		})
	}
	return items, err
}

// unwrap looks through the folders and archives around the hand-ins.
func unwrap(download fs.FS, isFolder bool) ([]item, error) {
	const mostWrappers = 4
	items, err := list(download, ".")
	if err != nil {
		return nil, err
	}
	items[0].isFolder = isFolder
	items, err = openTop(download, items[0])
	if err != nil {
		return nil, err
	}
	for range mostWrappers {
		if len(items) != 1 || items[0].namedBySite() {
			break
		}
		inside, err := list(download, items[0].path)
		_, damaged := errors.AsType[*handin.Error](err)
		isFile := !items[0].isFolder && !handin.IsArchive(items[0].name)
		if damaged || isFile { // it is one student's, whose row will say so
			break
		}
		if err != nil {
			return nil, err
		}
		isOneHandIn := len(inside) == 0 || slices.ContainsFunc(inside, isAnswer)
		if isOneHandIn && !slices.ContainsFunc(inside, isSiteItem) {
			break
		}
		items = inside
	}
	return items, nil
}

// openTop lists what was named on the command line, unless that is itself one late hand-in.
func openTop(download fs.FS, top item) ([]item, error) {
	alone := []item{top}
	if !top.isFolder && !handin.IsArchive(top.name) {
		if submission.IsSource(top.name) || top.namedBySite() {
			return alone, nil
		}
		return nil, errors.New("it is neither a folder nor a zip")
	}
	inside, err := list(download, top.path)
	_, damaged := errors.AsType[*handin.Error](err)
	if damaged && !top.isFolder {
		return nil, fmt.Errorf("it is neither a folder nor a zip that can be read: %w", err)
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(inside, isSiteItem) {
		return inside, nil
	}
	// A class's folder may hold a stray stub, and its name may look like Canvas's by chance.
	onlyOnePack := !slices.ContainsFunc(inside, func(it item) bool { return !isOfPack(it) })
	hasAnswer := slices.ContainsFunc(inside, isAnswer)
	if moodleName.MatchString(top.name) || hasAnswer && (onlyOnePack || top.namedBySite()) {
		return alone, nil
	}
	return inside, nil
}

func isSiteItem(it item) bool { return it.namedBySite() || it.name == gradescopeMetadata }

// isAnswer tells what lies in a student's own folder from what lies in the class's.
func isAnswer(it item) bool {
	return slices.Contains([]string{"task", "go.mod", "retry.go", "main.go"}, it.name)
}

func isOfPack(it item) bool {
	return isAnswer(it) || it.name == "go.sum" || it.name == "README.md" || strings.HasSuffix(it.name, "_test.go")
}
