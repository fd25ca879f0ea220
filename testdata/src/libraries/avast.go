package libraries

import (
	"context"
	"errors"

	v3 "github.com/avast/retry-go"
	v4 "github.com/avast/retry-go/v4"
	v5 "github.com/avast/retry-go/v5"
)

func Avast3ZeroAttempts(ctx context.Context, s Service) error {
	return v3.Do(func() error { return s.Fetch(ctx) }, v3.RetryIf(transient), v3.Attempts(0)) // want "deadretry"
}

func Avast3ThreeAttempts(ctx context.Context, s Service) error {
	return v3.Do(func() error { return s.Fetch(ctx) }, v3.RetryIf(transient), v3.Attempts(3))
}

func Avast4ZeroAttempts(s Service) error {
	ctx := context.Background()
	return v4.Do(func() error { return s.Fetch(ctx) }, v4.RetryIf(transient), v4.Attempts(0)) // want "unboundedretry"
}

func Avast4Default(s Service) error {
	ctx := context.Background()
	return v4.Do(func() error { return s.Fetch(ctx) }, v4.RetryIf(transient))
}

func unrecoverable(ctx context.Context, s Service) error {
	err := s.Fetch(ctx)
	if errors.Is(err, ErrInvalid) {
		return v4.Unrecoverable(err)
	}
	return err
}

func Avast4MarkerOverridden(ctx context.Context, s Service) error {
	return v4.Do(func() error { return unrecoverable(ctx, s) }, v4.RetryIf(func(error) bool { return true })) // want "blindretry"
}

func Avast4MarkerKeptByPredicate(ctx context.Context, s Service) error {
	return v4.Do(func() error { return unrecoverable(ctx, s) }, v4.RetryIf(func(err error) bool { return v4.IsRecoverable(err) }))
}

func Avast4Marker(ctx context.Context, s Service) error {
	return v4.Do(func() error { return unrecoverable(ctx, s) })
}

func Avast4NoPause(ctx context.Context, s Service) error {
	return v4.Do(func() error { return unrecoverable(ctx, s) }, v4.Delay(0), v4.DelayType(v4.FixedDelay)) // want "hotretry"
}

func Avast4RandomPause(ctx context.Context, s Service) error {
	return v4.Do(func() error { return unrecoverable(ctx, s) }, v4.Delay(0))
}

func Avast5Blind(ctx context.Context, s Service) error {
	return v5.New(v5.Attempts(3)).Do(func() error { return s.Fetch(ctx) }) // want "blindretry"
}

func Avast5Predicate(ctx context.Context, s Service) error {
	return v5.New(v5.Attempts(3), v5.RetryIf(transient)).Do(func() error { return s.Fetch(ctx) })
}
