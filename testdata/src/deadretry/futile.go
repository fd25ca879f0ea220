package deadretry

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/buildkite/roko"
)

var ErrBusy = errors.New("the lock is busy")

type Lock interface {
	Level(ctx context.Context) error
}

func printed(ctx context.Context, l Lock) error {
	if err := l.Level(ctx); err != nil {
		return fmt.Errorf("reading the level: %v", err)
	}
	return nil
}

func wrapped(ctx context.Context, l Lock) error {
	if err := l.Level(ctx); err != nil {
		return fmt.Errorf("reading the level: %w", err)
	}
	return nil
}

func Flattened(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 { // want "deadretry: turned into text"
		err = printed(ctx, l)
		if !errors.Is(err, ErrBusy) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Compared(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 { // want "deadretry: does not unwrap"
		err = wrapped(ctx, l)
		if err != ErrBusy {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Unwrapped(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 {
		err = wrapped(ctx, l)
		if !errors.Is(err, ErrBusy) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func OnTheSpot(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 { // want "deadretry: made on the spot"
		err = l.Level(ctx)
		if !errors.Is(err, errors.New("the lock is busy")) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Reassigned(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 { // want "deadretry: has cancelled"
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		err = l.Level(ctx)
		cancel()
		if !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func EachItsOwn(ctx context.Context, l Lock) (err error) {
	for attempt := range 3 {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		err = l.Level(ctx)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func OneDeadline(ctx context.Context, l Lock) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for attempt := range 3 { // want "deadretry: deadline that has just passed"
		err = l.Level(ctx)
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Heeded(ctx context.Context, l Lock) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for attempt := range 3 {
		err = l.Level(ctx)
		if !os.IsTimeout(err) || ctx.Err() != nil {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Swallowed(ctx context.Context, l Lock) error {
	return retry.Do(func() error { // want "deadretry: returns no error but nil"
		if err := l.Level(ctx); err != nil {
			log.Print(err)
		}
		return nil
	}, retry.Attempts(3))
}

func Recovered(read func()) error {
	return retry.Do(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
		}()
		read()
		return nil
	}, retry.Attempts(3))
}

type allowance struct{ used int }

func (a *allowance) take() bool {
	a.used++
	return a.used < 5
}

var forAll = &allowance{}

func Shared(ctx context.Context, l Lock) error {
	for { // want "deadretry: used up forAll"
		if err := l.Level(ctx); !errors.Is(err, ErrBusy) || !forAll.take() {
			return err
		}
		time.Sleep(time.Second)
	}
}

var debt int

func Repaid(ctx context.Context, l Lock) error {
	for {
		err := l.Level(ctx)
		if !errors.Is(err, ErrBusy) {
			debt = 0
			return err
		}
		if debt++; debt > 5 {
			return err
		}
		time.Sleep(time.Second)
	}
}

var retrier = roko.NewRetrier(roko.WithMaxAttempts(3), roko.WithStrategy(roko.Constant(time.Second)))

func SharedRetrier(ctx context.Context, l Lock) error {
	return retrier.DoWithContext(ctx, func(r *roko.Retrier) error { // want "deadretry: used up retrier"
		err := l.Level(ctx)
		if !errors.Is(err, ErrBusy) {
			r.Break()
		}
		return err
	})
}

type Passing struct{ Err error }

func (p Passing) Error() string { return p.Err.Error() }

func whilePassing(op func() error) (err error) {
	for attempt := range 3 {
		err = op()
		if _, passing := err.(*Passing); !passing {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func ValueForPointer(from, to string) error {
	return whilePassing(func() error { // want "deadretry: is a pointer and the other is not"
		if err := os.Rename(from, to); err != nil {
			return Passing{err}
		}
		return nil
	})
}
