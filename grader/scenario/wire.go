package scenario

import "math"

// Scenarios and traces cross a pipe as varints. JSON, gob and even encoding/binary
// would be linked into every submission and run under its race detector, at a
// cost that shows in every verdict.

// Encode returns the wire form of scenarios. Equal scenarios have equal forms.
func Encode(scenarios ...Scenario) []byte {
	w := wire{data: make([]byte, 0, 96*len(scenarios))}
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
	if t.Abort == NotAborted && len(t.Records) == 0 {
		return t, ErrMalformed
	}
	return t, w.finish()
}

// A wire reads or writes the fields that it is shown, so that one list of
// fields serves both directions. It changes no field that it writes.
type wire struct {
	data    []byte
	reading bool
	broken  bool
}

func (w *wire) finish() error {
	if w.broken || len(w.data) > 0 {
		return ErrMalformed
	}
	return nil
}

// put writes seven bits to a byte. The sign goes in the lowest bit, so that small numbers are short.
func (w *wire) put(number int64) {
	bits := uint64(number<<1) ^ uint64(number>>63)
	for ; bits >= 0x80; bits >>= 7 {
		w.data = append(w.data, byte(bits)|0x80)
	}
	w.data = append(w.data, byte(bits))
}

// get is the inverse of put.
func (w *wire) get() int64 {
	var bits uint64
	for i, b := range w.data {
		bits |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			w.data = w.data[i+1:]
			return int64(bits>>1) ^ -int64(bits&1)
		}
	}
	w.broken = true
	w.data = nil
	return 0
}

func numbers[N ~int | ~int64](w *wire, fields ...*N) {
	for _, field := range fields {
		if w.reading {
			*field = N(w.get())
		} else {
			w.put(int64(*field))
		}
	}
}

func (w *wire) flags(fields ...*bool) {
	if w.reading {
		bits := w.get()
		for i, field := range fields {
			*field = bits&(1<<i) != 0
		}
		return
	}
	var bits int64
	for i, field := range fields {
		if *field {
			bits |= 1 << i
		}
	}
	w.put(bits)
}

func (w *wire) float(field *float64) {
	if w.reading {
		*field = math.Float64frombits(uint64(w.get()))
	} else {
		w.put(int64(math.Float64bits(*field)))
	}
}

// length reads or writes a count of things that each take at least a byte.
func (w *wire) length(n int) int {
	numbers(w, &n)
	if w.reading && (n < 0 || n > len(w.data)) {
		w.broken = true
		return 0
	}
	return n
}

func (w *wire) texts(fields ...*string) {
	for _, field := range fields {
		n := w.length(len(*field))
		if w.reading {
			*field = string(w.data[:n])
			w.data = w.data[n:]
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
