package probe

import "time"

// A worker is a goroutine that runs the submission's code, which may never give
// it back. It is used again and again: under the race detector a new one costs
// as much as a short scenario.
type worker struct {
	jobs chan func()
	done chan struct{}
}

func startWorker() *worker {
	w := &worker{jobs: make(chan func()), done: make(chan struct{}, 1)}
	go w.serve()
	return w
}

func (w *worker) serve() {
	dismissed := false
	defer func() {
		if !dismissed { // the job called runtime.Goexit
			w.done <- struct{}{}
			go w.serve()
		}
	}()
	for job := range w.jobs {
		job()
		w.done <- struct{}{}
	}
	dismissed = true
}

// dismiss ends the goroutine, as soon as its job lets it.
func (w *worker) dismiss() { close(w.jobs) }

// patience is far longer than any pause, and short enough not to wear out the bubble's clock.
const patience = 7 * 24 * time.Hour

// await waits for a job to be done, and gives up if no call is made for too long.
func (p *prober) await(done <-chan struct{}) (finished bool) {
	for left := patience; left > 0; left = patience - since(&p.lastCall) {
		p.impatient.Reset(left)
		select {
		case <-done:
			return true
		case <-p.impatient.C:
		}
	}
	p.stuck = true
	return false
}

// noteCall records that the submission is getting somewhere.
func (p *prober) noteCall() {
	p.progress.increase()
	p.lastCall.set(time.Now().UnixNano())
}

// work runs a job on the worker, and reports whether it came to an end.
func (p *prober) work(job func()) bool {
	p.worker.jobs <- job
	return p.await(p.worker.done)
}

// enoughHangs is where the dumping of stacks stops. Each hang leaves a goroutine
// behind, so each dump costs more than the last, and shows the same hang again.
const enoughHangs = 25

// whereStuck returns the stacks for the first hangs.
func (p *prober) whereStuck() string {
	p.hangs++
	if p.hangs > enoughHangs {
		p.leaks.stopDumping()
		return ""
	}
	return stacksUpTo(4*maxStack, true)
}
