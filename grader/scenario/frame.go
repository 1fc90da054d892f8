package scenario

import (
	"errors"
	"io"
)

// A frame is some data after its length, which takes four bytes, the lowest first.

// maxFrame is far above the longest honest trace.
const maxFrame = 8 << 20

// ErrMalformed is the error for data that no honest writer would send.
var ErrMalformed = errors.New("malformed frame")

// AppendFrame appends data as a frame. An empty frame is a sign of progress.
func AppendFrame(frames, data []byte) []byte {
	size := len(data)
	frames = append(frames, byte(size), byte(size>>8), byte(size>>16), byte(size>>24))
	return append(frames, data...)
}

// ReadFrame returns the data of the next frame.
func ReadFrame(r io.Reader) ([]byte, error) {
	var head [4]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return nil, err
	}
	size := uint32(head[0]) | uint32(head[1])<<8 | uint32(head[2])<<16 | uint32(head[3])<<24
	if size > maxFrame {
		return nil, ErrMalformed
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return data, err
}
