package class

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock makes runs on one folder take turns. The system lets go of the lock if the process dies.
// That lock cannot be tried or cancelled, so a goroutine waits for it.
func lock(ctx context.Context, dir string, onWait func()) (unlock func(), err error) {
	err = os.MkdirAll(filepath.Join(dir, stateDir), 0o777)
	if err != nil {
		return nil, err
	}
	type attempt struct {
		unlock func()
		err    error
	}
	locked := make(chan attempt)
	go func() {
		unlock, err := lockedfile.MutexAt(filepath.Join(dir, lockFile)).Lock()
		select {
		case locked <- attempt{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	slow := time.After(time.Second)
	for {
		select {
		case got := <-locked:
			return got.unlock, got.err
		case <-slow:
			onWait()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
