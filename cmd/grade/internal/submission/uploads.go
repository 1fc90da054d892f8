package submission

import "slices"

// Current takes a student's uploads, newest first, and leaves out those that a
// newer one replaces: by being a zip, or by declaring the same names.
func Current(uploads []Entry) (current, replaced []Entry) {
	var newer []*File
	whole := false // a zip has been taken, and stands alone
	for _, upload := range uploads {
		keep := true
		switch {
		case upload.isZip():
			keep = !whole && !hasDo(newer)
			whole = whole || keep
		case !upload.isSource() && !upload.holdsAnswer():
		case whole:
			keep = false
		default:
			files, err := readFiles([]Entry{upload})
			if err != nil { // grading it says what is wrong
				keep = !hasDo(newer)
			} else if keep = !slices.ContainsFunc(newer, files[0].clashesWith); keep {
				newer = append(newer, files[0])
			}
		}
		if keep {
			current = append(current, upload)
		} else {
			replaced = append(replaced, upload)
		}
	}
	if whole {
		current = slices.DeleteFunc(current, func(e Entry) bool { return !e.isZip() })
	}
	return current, replaced
}

func (f *File) clashesWith(other *File) bool {
	for name := range f.declared {
		if _, both := other.declared[name]; both && name != "main" {
			return true
		}
	}
	return f.hasDo() && other.hasDo()
}
