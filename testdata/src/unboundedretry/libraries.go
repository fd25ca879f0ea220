package unboundedretry

import (
	"context"
	"time"

	avast "github.com/avast/retry-go/v4"
	"github.com/buildkite/roko"
	"github.com/cenkalti/backoff/v4"
	backoff5 "github.com/cenkalti/backoff/v5"
	"github.com/sethvargo/go-retry"

	"example.com/src/depot"
)

func touch(url string) error { return depot.Touch(context.Background(), url) }

func Zero(url string) error {
	return avast.Do(func() error { return touch(url) }, avast.RetryIf(depot.Transient), avast.Attempts(0)) // want "unboundedretry"
}

func Positive(url string) error {
	return avast.Do(func() error { return touch(url) }, avast.RetryIf(depot.Transient), avast.Attempts(3))
}

func Constant(url string) error {
	return backoff.Retry(func() error { // want "unboundedretry"
		err := touch(url)
		if err != nil && !depot.Transient(err) {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.NewConstantBackOff(time.Second))
}

func NoElapsedTime(url string) ([]byte, error) {
	op := func() ([]byte, error) {
		body, err := depot.Get(context.Background(), url)
		if err != nil && !depot.Transient(err) {
			return nil, backoff5.Permanent(err)
		}
		return body, err
	}
	return backoff5.Retry(context.Background(), op, backoff5.WithMaxElapsedTime(0)) // want "unboundedretry"
}

func Fibonacci(url string) error {
	return retry.Do(context.Background(), retry.NewFibonacci(time.Second), func(context.Context) error { // want "unboundedretry"
		err := touch(url)
		if depot.Transient(err) {
			return retry.RetryableError(err)
		}
		return err
	})
}

func Forever(url string) error {
	retrier := roko.NewRetrier(roko.TryForever(), roko.WithStrategy(roko.Constant(time.Second)))
	return retrier.Do(func(r *roko.Retrier) error { // want "unboundedretry"
		err := touch(url)
		if !depot.Transient(err) {
			r.Break()
		}
		return err
	})
}
