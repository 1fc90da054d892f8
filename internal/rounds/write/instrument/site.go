// Package instrument writes recording calls into an answer, and lists the
// statements that they stand for. Every line keeps its number:
//
//	delay *= 2
//
// becomes, with shorter names and on one line,
//
//	frame.Reach(7)
//	delay *= 2
//	if frame != nil { frame.Assign(7).Value(delay) }
//
// Each function asks for its frame once, and gets nil while the answer is
// judged. It goes by syntax alone, so the compiler may reject what it writes.
package instrument

import "slices"

// A Site is a statement, a case, or the head of a function. Events name it by its index.
type Site struct {
	Kind   Kind
	File   int // an index into the submission's files
	Line   int
	Within int // the branch or loop around it in its function, or None

	Reads    []Variable
	Holders  []Variable // it reads a Policy's field from these
	Writes   []Variable
	Alters   []Variable // it may change what these hold: an element, a channel, a method's receiver
	MayWrite []Variable // the code under this branch sets them
	Shown    []string   // the variables whose values are recorded, as written
	Words    []string   // the fields, methods and imported names in it, such as Delay and time.Sleep

	Jumps    bool   // it, or the code under it, can skip what follows
	Blocks   bool   // it has a select, a receive or a Sleep
	Computes bool   // it does arithmetic
	Bare     bool   // it declares a variable and gives it no value
	Forwards bool   // it returns or assigns just what one call returns
	Function string // that it declares, or starts with go
}

// mostListed bounds each list of a site. A replay goes through them every time that the site runs, so with no
// bound its cost would be the length of the source times that of the run. Real statements have far fewer.
const mostListed = 32

// add puts items in a list of a site's, unless it has them or is full.
func add[T comparable](list *[]T, items ...T) {
	for _, item := range items {
		if len(*list) < mostListed && !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
}

// None is no site.
const None = -1

// Kind is what a site does.
type Kind int

const (
	Plain     Kind = iota
	Function       // its head
	Declared       // a variable or constant of the package
	Condition      // an if, or a case of a switch with no tag
	Loop
	Choice // a switch or select
	Case   // of any other Choice
	Return
	Go
)

// A Variable is a local, one of the package, or a field. All fields of one name count as one.
type Variable struct {
	Name     string // a field's starts with a dot
	Site     int    // that declares it; None for a field
	Function int    // the site of the function that it lives in, or None
}

// InPolicy reports whether v is one of the fields that the statement gives Policy.
func (v Variable) InPolicy() bool { return v.Site == None && InPolicy(v.Name[1:]) }

func field(name string) Variable { return Variable{Name: "." + name, Site: None, Function: None} }
