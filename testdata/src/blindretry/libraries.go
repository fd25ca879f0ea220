package blindretry

import (
	"context"
	"fmt"
	"log"
	"time"

	avast "github.com/avast/retry-go/v4"
	"github.com/buildkite/roko"
	"github.com/cenkalti/backoff/v4"
	backoff5 "github.com/cenkalti/backoff/v5"
	"github.com/sethvargo/go-retry"

	"example.com/src/depot"
)

func Cenkalti(ctx context.Context, url string) ([]byte, error) {
	return backoff.RetryWithData(func() ([]byte, error) { return depot.Get(ctx, url) }, backoff.NewExponentialBackOff()) // want "blindretry"
}

func CenkaltiMarked(ctx context.Context, url string) error {
	return backoff.Retry(func() error {
		err := depot.Touch(ctx, url)
		if err != nil && !depot.Transient(err) {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.NewExponentialBackOff())
}

func CenkaltiNamed(ctx context.Context, url string) (int, error) {
	size := func() (int, error) {
		body, err := depot.Get(ctx, url)
		if err != nil {
			return 0, fmt.Errorf("size: %w", err)
		}
		return len(body), nil
	}
	return backoff5.Retry(ctx, size, backoff5.WithMaxTries(4)) // want "blindretry"
}

type bay struct{ url string }

func (b bay) refresh() error { return depot.Touch(context.Background(), b.url) }

func (b bay) Refresh() error {
	return backoff.Retry(b.refresh, backoff.NewExponentialBackOff()) // want "blindretry"
}

func Avast(ctx context.Context, url string) error {
	return avast.Do( // want "blindretry"
		func() error {
			return depot.Touch(ctx, url)
		},
		avast.Context(ctx),
	)
}

// The predicate would hide a marker.
func AvastAlways(ctx context.Context, url string) error {
	return avast.Do( // want "blindretry"
		func() error { return depot.Touch(ctx, url) },
		avast.RetryIf(func(error) bool { return true }),
	)
}

func AvastClassified(ctx context.Context, url string) error {
	return avast.Do(func() error { return depot.Touch(ctx, url) }, avast.RetryIf(depot.Transient))
}

func Sethvargo(ctx context.Context, url string) error {
	b := retry.WithMaxRetries(3, retry.NewExponential(time.Second))
	return retry.Do(ctx, b, func(ctx context.Context) error { // want "blindretry"
		return retry.RetryableError(depot.Touch(ctx, url))
	})
}

func Roko(ctx context.Context, url string) error {
	retrier := roko.NewRetrier(roko.WithMaxAttempts(4), roko.WithStrategy(roko.Constant(time.Second)))
	return retrier.DoWithContext(ctx, func(r *roko.Retrier) error { // want "blindretry"
		if err := depot.Touch(ctx, url); err != nil {
			log.Printf("%v (%s)", err, r)
			return err
		}
		return nil
	})
}

func RokoUnnamed(ctx context.Context, url string) ([]byte, error) {
	retrier := roko.NewRetrier(roko.WithMaxAttempts(4), roko.WithStrategy(roko.Constant(time.Second)))
	return roko.DoFunc(ctx, retrier, func(*roko.Retrier) ([]byte, error) { // want "blindretry"
		body, err := depot.Get(ctx, url)
		return body, err
	})
}

func OtherMajor(ctx context.Context, url string) ([]byte, error) {
	return backoff5.Retry(ctx, func() ([]byte, error) { // want "blindretry"
		body, err := depot.Get(ctx, url)
		if err != nil && !depot.Transient(err) {
			return nil, backoff.Permanent(err)
		}
		return body, err
	})
}
