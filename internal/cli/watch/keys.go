package watch

import (
	"bytes"
	"io"
	"os"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// A Keyboard is a terminal that passes each key on as it is pressed.
type Keyboard struct {
	Screen  io.Writer // to write to while the keyboard is open
	Restore func()
}

// OpenKeyboard calls pressed for each key, from another goroutine. It returns nil if nobody is at a terminal.
func OpenKeyboard(pressed func(key byte)) *Keyboard {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	before, err := term.MakeRaw(input)
	if err != nil {
		return nil
	}
	go func() {
		typed := make([]byte, 64)
		for {
			n, err := os.Stdin.Read(typed)
			if err != nil {
				return
			}
			if n == 1 { // more at once is a paste, or an arrow key
				pressed(typed[0])
			}
		}
	}()
	return &Keyboard{Screen: rawScreen{}, Restore: func() { _ = term.Restore(input, before) }}
}

// rawScreen is standard output, on a terminal that no longer starts each line at the left by itself.
type rawScreen struct{}

func (rawScreen) Fd() uintptr { return os.Stdout.Fd() }

func (rawScreen) Write(text []byte) (int, error) {
	_, err := color.Output.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	return len(text), err
}
