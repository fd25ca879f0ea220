package shapes

import (
	"context"
	"errors"
	"os"
	"time"
)

// The attempt runs aside, so that it can be given up on.
func RunsAside(ctx context.Context, s Store) (err error) {
	for attempt := range 3 { // want "blindretry"
		done := make(chan error, 1)
		go func() {
			_, err := s.Load(ctx, "one")
			done <- err
		}()
		select {
		case err = <-done:
		case <-time.After(time.Minute):
			err = errors.New("no answer")
		}
		if err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type loaded struct {
	text string
	err  error
}

func loadInto(ctx context.Context, s Store, done chan<- loaded) {
	text, err := s.Load(ctx, "one")
	done <- loaded{text, err}
}

// The context still ends this one.
func RunsAsideUntilCancelled(ctx context.Context, s Store) (string, error) {
	for {
		done := make(chan loaded, 1)
		go loadInto(context.Background(), s, done)
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case result := <-done:
			if !os.IsTimeout(result.err) {
				return result.text, result.err
			}
		}
		time.Sleep(time.Second)
	}
}

func RunsAsideForEver(s Store) (string, error) {
	for { // want "unboundedretry"
		done := make(chan loaded, 1)
		go loadInto(context.Background(), s, done)
		if result := <-done; !os.IsTimeout(result.err) {
			return result.text, result.err
		}
		time.Sleep(time.Second)
	}
}
