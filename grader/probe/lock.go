package probe

import (
	"runtime"
	"sync/atomic"
)

// A lock is a mutex for one processor. Under the race detector it costs half of
// what a sync.Mutex does, and every call of fn takes it twice.
type lock struct{ held atomic.Bool }

func (l *lock) Lock() {
	for l.held.Swap(true) {
		runtime.Gosched()
	}
}

func (l *lock) Unlock() { l.held.Store(false) }
