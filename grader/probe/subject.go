// Package probe plays scenarios against a submission on a fake clock and
// records what it does. It knows no right answers. It is not public API.
package probe

import (
	"context"
	"strconv"

	"example.com/retrykata/grader/scenario"
)

// AnyPolicy is a pointer to a submission's own Policy.
type AnyPolicy any

// Funcs is a submission's two functions, for one choice of types.
type Funcs[In, Out any] struct {
	Do   func(context.Context, AnyPolicy, func(context.Context) (Out, error)) (Out, error)
	Wrap func(AnyPolicy, func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error)
}

// A Subject is a submission. A scenario that needs a function which is nil is skipped.
type Subject struct {
	NewPolicy  func() AnyPolicy
	Ints       Funcs[string, int]
	Interfaces Funcs[any, any]
	Pointers   Funcs[*int, *int]
	Slices     Funcs[[]int, []byte]
}

type (
	task   = func(context.Context) (int, error)
	lookup = func(context.Context, int) (int, error)
)

// numbered is Funcs with a number standing for each value, so that one probe serves all types.
type numbered struct {
	do   func(context.Context, AnyPolicy, task) (int, error)
	wrap func(AnyPolicy, lookup) lookup
}

func (s Subject) byTypes() [4]numbered {
	return [...]numbered{
		scenario.Ints:       number(s.Ints, stringCode, intCode),
		scenario.Interfaces: number(s.Interfaces, interfaceCode, interfaceCode),
		scenario.Pointers:   number(s.Pointers, pointerCode, pointerCode),
		scenario.Slices:     number(s.Slices, intsCode, bytesCode),
	}
}

func number[In, Out any](funcs Funcs[In, Out], in code[In], out code[Out]) (n numbered) {
	if funcs.Do != nil {
		n.do = func(ctx context.Context, p AnyPolicy, fn task) (int, error) {
			return out.toNumber(funcs.Do(ctx, p, func(ctx context.Context) (Out, error) {
				return out.toValue(fn(ctx))
			}))
		}
	}
	if funcs.Wrap != nil {
		n.wrap = func(p AnyPolicy, fn lookup) lookup {
			wrapped := funcs.Wrap(p, func(ctx context.Context, argument In) (Out, error) {
				return out.toValue(fn(ctx, in.decode(argument)))
			})
			return func(ctx context.Context, argument int) (int, error) {
				return out.toNumber(wrapped(ctx, in.value(argument)))
			}
		}
	}
	return n
}

// A code turns numbers into values of one type, and back. 0 stands for the zero value.
type code[V any] struct {
	encode func(int) V // for any number but 0
	decode func(V) int
}

func (c code[V]) value(number int) (value V) {
	if number != 0 {
		value = c.encode(number)
	}
	return value
}

func (c code[V]) toValue(number int, err error) (V, error) { return c.value(number), err }
func (c code[V]) toNumber(value V, err error) (int, error) { return c.decode(value), err }

// stranger numbers a value that the probe never made.
const stranger = -1

// awkward is what an interface holds: it cannot be compared or hashed, and it happens to be an error.
type awkward []int

func (awkward) Error() string { return "a value" }

var (
	intCode    = code[int]{func(n int) int { return n }, func(n int) int { return n }}
	stringCode = code[string]{strconv.Itoa, parse}
	intsCode   = code[[]int]{func(n int) []int { return []int{n} }, only}
	bytesCode  = code[[]byte]{
		func(n int) []byte { return []byte(strconv.Itoa(n)) },
		func(text []byte) int { return parse(string(text)) },
	}
	pointerCode = code[*int]{
		func(n int) *int { return &n },
		func(pointer *int) int {
			switch {
			case pointer == nil:
				return 0
			case *pointer == 0:
				return stranger
			}
			return *pointer
		},
	}
	interfaceCode = code[any]{
		func(n int) any { return awkward{n} },
		func(value any) int {
			held, ok := value.(awkward)
			if !ok && value != nil {
				return stranger
			}
			return only(held)
		},
	}
)

func parse(text string) int {
	number, err := strconv.Atoi(text)
	if err != nil && text != "" {
		return stranger
	}
	return number
}

func only(numbers []int) int {
	switch {
	case numbers == nil:
		return 0
	case len(numbers) == 1:
		return numbers[0]
	}
	return stranger
}
