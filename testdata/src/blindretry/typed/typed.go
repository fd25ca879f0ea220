// Package typed has a classifier, which the fixes use.
package typed

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/src/depot"
)

func retryable(err error) bool {
	var status *depot.StatusError
	return errors.As(err, &status) && status.Code >= 500 || os.IsTimeout(err)
}

// It is about another service, so it is of no use for the depot.
func isCacheTransient(err error) bool { return errors.Is(err, os.ErrDeadlineExceeded) }

func Pallets(ctx context.Context, url string) (body []byte, err error) {
	for attempt := range 3 { // want "blindretry"
		if body, err = depot.Get(ctx, url); err == nil {
			return body, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, err
}

func Crates(ctx context.Context, url string) error {
	return retry.Do(func() error { return depot.Touch(ctx, url) }, retry.Attempts(3)) // want "blindretry"
}

type Policy struct {
	Attempts int
	RetryIf  func(error) bool
}

func (p Policy) Run(op func() error) error {
	for n := 1; ; n++ {
		err := op()
		if err == nil || n >= p.Attempts || p.RetryIf != nil && !p.RetryIf(err) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Boxes(ctx context.Context, url string) error {
	return Policy{Attempts: 3}.Run(func() error { return depot.Touch(ctx, url) }) // want "blindretry"
}

func BoxesClassified(ctx context.Context, url string) error {
	return Policy{Attempts: 3, RetryIf: retryable}.Run(func() error { return depot.Touch(ctx, url) })
}
