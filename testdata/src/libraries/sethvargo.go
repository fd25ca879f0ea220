package libraries

import (
	"context"
	"time"

	"github.com/sethvargo/go-retry"
)

func marking(ctx context.Context, s Service) error {
	err := s.Fetch(ctx)
	if transient(err) {
		return retry.RetryableError(err)
	}
	return err
}

func SethvargoMarksNothing(ctx context.Context, s Service) error {
	return retry.Do(ctx, retry.WithMaxRetries(3, retry.NewExponential(time.Second)), s.Fetch) // want "deadretry"
}

func SethvargoMarksAll(ctx context.Context, s Service) error {
	b := retry.WithMaxRetries(3, retry.NewExponential(time.Second))
	return retry.Do(ctx, b, func(ctx context.Context) error { return retry.RetryableError(s.Fetch(ctx)) }) // want "blindretry"
}

func SethvargoOnlyCapped(s Service) error {
	b := retry.WithCappedDuration(time.Minute, retry.NewFibonacci(time.Second))
	return retry.Do(context.Background(), b, func(ctx context.Context) error { return marking(ctx, s) }) // want "unboundedretry"
}

func SethvargoCounted(s Service) error {
	b := retry.WithMaxRetries(3, retry.NewFibonacci(time.Second))
	return retry.Do(context.Background(), b, func(ctx context.Context) error { return marking(ctx, s) })
}
