package unboundedretry

import (
	"context"
	"time"

	"example.com/src/depot"
)

func CappedAtItsLimit(ctx context.Context, url string) error {
	for delay := time.Second; ; delay = min(2*delay, time.Minute) { // want "unboundedretry: delay does not advance"
		if err := depot.Touch(ctx, url); !depot.Transient(err) || delay > time.Minute {
			return err
		}
		time.Sleep(delay)
	}
}

func CappedBeyondItsLimit(ctx context.Context, url string) error {
	for delay := time.Second; ; delay = min(2*delay, time.Minute) {
		if err := depot.Touch(ctx, url); !depot.Transient(err) || delay >= time.Minute {
			return err
		}
		time.Sleep(delay)
	}
}

func CappedAndCounted(ctx context.Context, url string) (err error) {
	delay := time.Second
	for range 1000 {
		if err = depot.Touch(ctx, url); !depot.Transient(err) || delay > time.Minute {
			return err
		}
		time.Sleep(delay)
		delay = min(2*delay, time.Minute)
	}
	return err
}
