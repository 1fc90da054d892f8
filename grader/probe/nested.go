package probe

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A run can have another Do around it, or get its errors from one. That other Do is not
// recorded, and its mistakes must not show as those of the run.

var singleAttempt = scenario.Policy{
	Attempts: 1, Delay: time.Second, Multiplier: 2, MaxDelay: time.Hour, Clock: scenario.OrdinaryClock,
}

func (t *trial) otherDo(fn task) error {
	other := &trial{prober: t.prober, Scenario: scenario.Scenario{Policy: singleAttempt}}
	_, err := t.funcs.do(context.Background(), other.newPolicy(singleAttempt), fn)
	return err
}

// inAnotherDo calls perform once, from the fn of a Do and with the values of its context.
func (t *trial) inAnotherDo(perform func(context.Context)) {
	var called atomic.Bool
	once := func(ctx context.Context) {
		if !called.Swap(true) {
			perform(context.WithoutCancel(ctx))
		}
	}
	defer once(context.Background()) // in case that Do never calls fn
	defer func() { _ = recover() }()
	_ = t.otherDo(func(ctx context.Context) (int, error) {
		once(ctx)
		return 1, nil
	})
}

// giveUpOn returns the error that a Do makes of err, if that still holds err.
func (t *trial) giveUpOn(err error) error {
	var calls atomic.Int64
	fail := func(context.Context) (int, error) {
		if calls.Add(1) > spare {
			return 1, nil // it would go on for ever
		}
		return 0, err
	}
	made := make(chan error, 1)
	go func() {
		defer close(made)
		defer func() { _ = recover() }()
		made <- t.otherDo(fail)
	}()
	switch result := <-made; {
	case !errors.Is(result, err):
		return err
	case !reflect.ValueOf(result).Comparable():
		return fmt.Errorf("fetch: %w", result) // or errors.Is could never find it again
	default:
		return result
	}
}
