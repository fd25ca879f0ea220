package shapes

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"
)

// Any error ends this, so by itself it retries nothing.
func retryUntilDone(times int, done func() (bool, error)) error {
	for range times {
		if ok, err := done(); ok || err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("not done")
}

func retryBriefly(done func() (bool, error)) error { return retryUntilDone(3, done) }

func NeverAsksAgain(ctx context.Context, s Store) error {
	return retryBriefly(func() (bool, error) { // want "deadretry"
		_, err := s.Load(ctx, "one")
		return err == nil, err
	})
}

func HidesEveryError(ctx context.Context, l Labeller) error {
	return retryUntilDone(5, func() (bool, error) { // want "blindretry"
		if err := l.UpdateLabels(ctx, "one"); err != nil {
			log.Print(err)
			return false, nil
		}
		return true, nil
	})
}

func PollsForState(ctx context.Context, s Store) error {
	return retryBriefly(func() (bool, error) {
		state, err := s.Load(ctx, "state")
		return state == "done", err
	})
}

// The cause is kept in a variable of the caller's.
func KeepsCauseAside(ctx context.Context, s Store) error {
	var last error
	err := retryBriefly(func() (bool, error) {
		if _, last = s.Load(ctx, "one"); os.IsTimeout(last) {
			return false, nil
		}
		return true, last
	})
	if err != nil {
		return fmt.Errorf("%w: %w", err, last)
	}
	return nil
}
