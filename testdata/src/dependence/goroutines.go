package dependence

import (
	"context"
	"errors"
	"io"
	"time"
)

type Purse interface {
	Transfer(ctx context.Context, cents int) error
}

// inBackground runs its caller's operation, so what one caller passes is not wired into it.
func inBackground(op func() error) <-chan error {
	done := make(chan error, 1)
	go func() {
		var err error
		for attempt := range 3 {
			if err = op(); !errors.Is(err, io.EOF) {
				break
			}
			time.Sleep(time.Second << attempt)
		}
		done <- err
	}()
	return done
}

func perhapsInBackground(later bool, op func() error) error {
	if later {
		return <-inBackground(op)
	}
	return op()
}

func transferOnce(ctx context.Context, p Purse) error {
	return perhapsInBackground(false, func() error { return p.Transfer(ctx, 100) })
}
