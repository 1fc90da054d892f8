package probe

import "time"

// An unseen is a number that goroutines share out of the race detector's sight.
// The detector would take an atomic one for an order among the callers, and miss
// their races. The probe runs on one processor, so nothing finer is needed.
type unseen struct{ number int64 }

//go:norace
func (u *unseen) get() int64 { return u.number }

//go:norace
func (u *unseen) set(number int64) { u.number = number }

//go:norace
func (u *unseen) increase() { u.number++ }

// since returns the time since an instant that is kept in Unix nanoseconds.
func since(instant *unseen) time.Duration {
	return time.Duration(time.Now().UnixNano() - instant.get())
}
