package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A counter shows on a terminal how far a class has got, in one line that it rewrites.
type counter struct {
	terminal io.Writer
	total    int

	mu    sync.Mutex
	done  int
	first time.Time // when the first was done; the wait before that says nothing of the pace
}

// add counts one more hand-in as done.
func (c *counter) add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done++
	text := fmt.Sprintf("%d of %d", c.done, c.total)
	if c.done == 1 {
		c.first = time.Now()
	} else {
		each := time.Since(c.first) / time.Duration(c.done-1)
		left := each * time.Duration(c.total-c.done)
		text += fmt.Sprintf(", %s left", left.Round(time.Second))
	}
	c.show(text)
}

func (c *counter) erase() { c.show("") }

// show leaves the cursor at the start of the line, so that a notice writes over the count.
func (c *counter) show(text string) { fmt.Fprintf(c.terminal, "%-32s\r", text) }
