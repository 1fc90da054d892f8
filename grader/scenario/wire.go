package scenario

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
)

// Scenarios and traces cross a pipe as varints. JSON or gob would be linked
// into every submission and run under its race detector, which costs more
// than playing the scenarios does.

// maxFrame is far above the longest honest trace.
const maxFrame = 8 << 20

var errMalformed = errors.New("malformed frame")

// WriteFrame writes data after its length. An empty frame is a sign of progress.
func WriteFrame(w *bufio.Writer, data []byte) error {
	_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(data))))
	_, _ = w.Write(data)
	return w.Flush() // reports the writes' errors too
}

// ReadFrame reads what WriteFrame wrote.
func ReadFrame(r *bufio.Reader) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if size > maxFrame {
		return nil, errMalformed
	}
	data := make([]byte, size)
	_, err = io.ReadFull(r, data)
	return data, err
}

// Encode returns the wire form of scenarios. Equal scenarios have equal forms.
func Encode(scenarios ...Scenario) []byte {
	w := wire{data: make([]byte, 0, 128*len(scenarios))}
	scenarios = slices.Clone(scenarios) // visiting writes each field of a Policy back
	list(&w, &scenarios, (*Scenario).visit)
	return w.data
}

// Decode is the inverse of Encode.
func Decode(data []byte) (scenarios []Scenario, err error) {
	w := wire{data: data, reading: true}
	list(&w, &scenarios, (*Scenario).visit)
	return scenarios, w.finish()
}

// Append appends the wire form of t.
func (t Trace) Append(data []byte) []byte {
	w := wire{data: data}
	t.visit(&w)
	return w.data
}

// DecodeTrace is the inverse of Trace.Append. It is safe on any input.
func DecodeTrace(data []byte) (t Trace, err error) {
	w := wire{data: data, reading: true}
	t.visit(&w)
	return t, w.finish()
}

// A wire reads or writes the fields that it is shown, so that one list of
// fields serves both directions.
type wire struct {
	data    []byte
	reading bool
	broken  bool
}

func (w *wire) finish() error {
	if w.broken || len(w.data) > 0 {
		return errMalformed
	}
	return nil
}

func numbers[N ~int | ~int64](w *wire, fields ...*N) {
	for _, field := range fields {
		if !w.reading {
			w.data = binary.AppendVarint(w.data, int64(*field))
		} else if value, size := binary.Varint(w.data); size > 0 {
			*field, w.data = N(value), w.data[size:]
		} else {
			w.broken = true
		}
	}
}

func (w *wire) flags(fields ...*bool) {
	bits := 0
	for i, field := range fields {
		if *field {
			bits |= 1 << i
		}
	}
	numbers(w, &bits)
	for i := 0; w.reading && i < len(fields); i++ {
		*fields[i] = bits&(1<<i) != 0
	}
}

func (w *wire) floats(fields ...*float64) {
	for _, field := range fields {
		bits := int64(math.Float64bits(*field))
		if numbers(w, &bits); w.reading {
			*field = math.Float64frombits(uint64(bits))
		}
	}
}

// length reads or writes a count of things that each take at least a byte.
func (w *wire) length(n int) int {
	if numbers(w, &n); w.reading && (n < 0 || n > len(w.data)) {
		w.broken = true
		return 0
	}
	return n
}

func (w *wire) texts(fields ...*string) {
	for _, field := range fields {
		if n := w.length(len(*field)); w.reading {
			*field, w.data = string(w.data[:n]), w.data[n:]
		} else {
			w.data = append(w.data, *field...)
		}
	}
}

func list[T any](w *wire, items *[]T, visit func(*T, *wire)) {
	present := *items != nil // an empty RetryOn is not a nil one
	w.flags(&present)
	n := w.length(len(*items))
	if w.reading && present {
		*items = make([]T, 0, min(n, 2048)) // more only as the data proves to be there
	}
	for i := 0; i < n && !w.broken; i++ {
		if w.reading {
			*items = append(*items, *new(T))
		}
		visit(&(*items)[i], w)
	}
}
