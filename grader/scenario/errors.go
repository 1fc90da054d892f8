package scenario

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Err describes an error: a sentinel, and what has been done to it.
type Err struct {
	Sentinel Sentinel
	Form     Form
}

// Sentinel names one of the errors that scenarios are made of.
type Sentinel int

const (
	NoError Sentinel = iota
	ErrConn
	ErrBusy
	ErrAuth
	ErrQuota
	EOF
	Canceled
	DeadlineExceeded
)

// Form is a way to dress up a sentinel.
type Form int

const (
	Bare Form = iota
	Wrapped
	WrappedDeeply
	JoinedFirst
	JoinedLast
	WrappedJoin
	WrappedTwice
	IsMethod
	WrapperWithIs
	UncomparableIs
	TypedNil
	NotTemporary
	Uncomparable // this form and those below do not match their sentinel
	Temporary
	SameText
	Quoted
)

// Failure is the type of the sentinels, so that errors.As has something to find.
type Failure struct{ Text string }

func (f *Failure) Error() string { return f.Text }

var sentinels = [...]struct {
	name string
	err  error
}{
	NoError:          {"nil", nil},
	ErrConn:          {"ErrConn", &Failure{"no connection"}},
	ErrBusy:          {"ErrBusy", &Failure{"server busy"}},
	ErrAuth:          {"ErrAuth", &Failure{"access denied"}},
	ErrQuota:         {"ErrQuota", &Failure{"over quota"}},
	EOF:              {"io.EOF", io.EOF},
	Canceled:         {"context.Canceled", context.Canceled},
	DeadlineExceeded: {"context.DeadlineExceeded", context.DeadlineExceeded},
}

// NameOf returns the name of a bare sentinel, or "" for any other error.
func NameOf(err error) string {
	for _, sentinel := range sentinels {
		if sentinel.err == err { //nolint:errorlint // errors.Is would call the answer's methods
			return sentinel.name
		}
	}
	return ""
}

var errOther = errors.New("other")

// alias matches a sentinel through its Is method alone.
type alias struct{ of error }

func (a *alias) Error() string        { return "alias" }
func (a *alias) Is(target error) bool { return target == a.of }

// wrapper matches nothing itself, and says so, but what it wraps may.
type wrapper struct{ inner error }

func (w *wrapper) Error() string { return "wrapper" }
func (w *wrapper) Is(error) bool { return false }
func (w *wrapper) Unwrap() error { return w.inner }

// temporary looks worth retrying, as a net.Error can.
type temporary struct{ text string }

func (t *temporary) Error() string   { return t.text }
func (t *temporary) Timeout() bool   { return true }
func (t *temporary) Temporary() bool { return true }

// lasting looks not worth retrying.
type lasting struct{ inner error }

func (l *lasting) Error() string   { return l.inner.Error() }
func (l *lasting) Unwrap() error   { return l.inner }
func (l *lasting) Timeout() bool   { return false }
func (l *lasting) Temporary() bool { return false }

// nilConn is used as a nil pointer, which is an error all the same.
type nilConn struct{}

func (*nilConn) Error() string        { return "a nil *ConnError" }
func (*nilConn) Is(target error) bool { return target == sentinels[ErrConn].err }

// aliases is a slice, so == on two of them panics.
type aliases []error

func (a aliases) Error() string { return "aliases" }
func (a aliases) Is(target error) bool {
	other, alike := target.(aliases)
	return alike && other[0] == a[0] || target == a[0]
}

// fields is as uncomparable as aliases, and matches nothing.
type fields []string

func (f fields) Error() string { return "bad fields" }

// Build makes the error. Only a bare one is the same value every time.
func (e Err) Build() error {
	err := sentinels[e.Sentinel].err
	switch e.Form {
	case Wrapped:
		return fmt.Errorf("fetch: %w", err)
	case WrappedDeeply:
		for range 20 {
			err = fmt.Errorf("%w", err)
		}
	case JoinedFirst:
		return errors.Join(err, errOther)
	case JoinedLast:
		return errors.Join(errOther, err)
	case WrappedJoin:
		return fmt.Errorf("fetch: %w", errors.Join(errOther, fmt.Errorf("dial: %w", err)))
	case WrappedTwice:
		return fmt.Errorf("%w, %w", errOther, err)
	case IsMethod:
		return &alias{err}
	case WrapperWithIs:
		return &wrapper{err}
	case TypedNil:
		return (*nilConn)(nil)
	case NotTemporary:
		return &lasting{err}
	case Temporary:
		return &temporary{"timed out"}
	case UncomparableIs:
		return aliases{err}
	case Uncomparable:
		return fields{"name"}
	case SameText:
		return &Failure{err.Error()}
	case Quoted:
		return errors.New("fetch: " + err.Error())
	}
	return err
}

var specimens = sync.OnceValue(func() *[len(sentinels)][Quoted + 1]error {
	built := new([len(sentinels)][Quoted + 1]error)
	for sentinel := ErrConn; int(sentinel) < len(built); sentinel++ {
		for form := range Quoted + 1 {
			built[sentinel][form] = Err{sentinel, form}.Build()
		}
	}
	return built
})

// Specimen is one result of Build, kept for those who only look at it.
func (e Err) Specimen() error { return specimens()[e.Sentinel][e.Form] }

// String describes the error to a candidate, as Go where that is short.
func (e Err) String() string {
	name := sentinels[e.Sentinel].name
	return [...]string{
		Bare:           name,
		Wrapped:        `fmt.Errorf("fetch: %w", ` + name + ")",
		WrappedDeeply:  name + " inside 20 layers of %w",
		JoinedFirst:    "errors.Join(" + name + ", other)",
		JoinedLast:     "errors.Join(other, " + name + ")",
		WrappedJoin:    name + " inside %w inside errors.Join inside %w",
		WrappedTwice:   `fmt.Errorf("%w, %w", other, ` + name + ")",
		IsMethod:       "an error whose Is method accepts " + name,
		WrapperWithIs:  name + " inside an error whose own Is method says no",
		Temporary:      "an unrelated error with Timeout and Temporary methods",
		UncomparableIs: "a slice-typed error whose Is method accepts " + name,
		TypedNil:       "a nil pointer whose Is method accepts ErrConn",
		NotTemporary:   name + " inside an error whose Temporary method says no",
		Uncomparable:   "an unrelated slice-typed error",
		SameText:       "another error with the text and type of " + name,
		Quoted:         `fmt.Errorf("fetch: %v", ` + name + ")",
	}[e.Form]
}
