package libraries

import (
	"context"
	"errors"
	"fmt"
	"time"

	v3 "github.com/cenkalti/backoff/v3"
	v4 "github.com/cenkalti/backoff/v4"
	v5 "github.com/cenkalti/backoff/v5"
	v7 "github.com/cenkalti/backoff/v7"
)

func stopping3(ctx context.Context, s Service) error {
	err := s.Fetch(ctx)
	if errors.Is(err, ErrInvalid) {
		return v3.Permanent(err)
	}
	return err
}

func stopping4(ctx context.Context, s Service) error {
	err := s.Fetch(ctx)
	if errors.Is(err, ErrInvalid) {
		return v4.Permanent(err)
	}
	return err
}

func V3ZeroRetries(ctx context.Context, s Service) error {
	return v3.Retry(func() error { return stopping3(ctx, s) }, v3.WithMaxRetries(v3.NewConstantBackOff(time.Second), 0)) // want "unboundedretry"
}

func V3ThreeRetries(ctx context.Context, s Service) error {
	return v3.Retry(func() error { return stopping3(ctx, s) }, v3.WithMaxRetries(v3.NewConstantBackOff(time.Second), 3))
}

func V3WrappedMarker(ctx context.Context, s Service) error {
	return v3.Retry(func() error { // want "blindretry"
		if err := stopping3(ctx, s); err != nil {
			return fmt.Errorf("fetch: %w", err)
		}
		return nil
	}, v3.NewExponentialBackOff())
}

func V4WrappedMarker(ctx context.Context, s Service) error {
	return v4.Retry(func() error {
		if err := stopping4(ctx, s); err != nil {
			return fmt.Errorf("fetch: %w", err)
		}
		return nil
	}, v4.NewExponentialBackOff())
}

func V4OtherMajorsMarker(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping3(ctx, s) }, v4.NewExponentialBackOff()) // want "blindretry"
}

func V4ZeroRetries(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, v4.WithMaxRetries(v4.NewConstantBackOff(time.Second), 0))
}

func V4Constant(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, v4.NewConstantBackOff(time.Second)) // want "unboundedretry"
}

func V4ConstantWithContext(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, v4.WithContext(v4.NewConstantBackOff(time.Second), ctx))
}

func V4LimitLiftedByOption(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, v4.NewExponentialBackOff(v4.WithMaxElapsedTime(0))) // want "unboundedretry"
}

func V4LimitLiftedByField(ctx context.Context, s Service) error {
	b := v4.NewExponentialBackOff()
	b.MaxElapsedTime = 0
	return v4.Retry(func() error { return stopping4(ctx, s) }, b) // want "unboundedretry"
}

func V4OtherFieldSet(ctx context.Context, s Service) error {
	b := v4.NewExponentialBackOff()
	b.MaxInterval = time.Second
	return v4.Retry(func() error { return stopping4(ctx, s) }, b)
}

func V4CallersPolicy(ctx context.Context, s Service, b v4.BackOff) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, b)
}

func V4NoPause(ctx context.Context, s Service) error {
	return v4.Retry(func() error { return stopping4(ctx, s) }, v4.WithMaxRetries(&v4.ZeroBackOff{}, 5)) // want "hotretry"
}

func V4LoopIgnoresStop(s Service) error {
	ctx := context.Background()
	b := v4.NewExponentialBackOff()
	for { // want "unboundedretry" "hotretry"
		if err := s.Fetch(ctx); !transient(err) {
			return err
		}
		time.Sleep(b.NextBackOff())
	}
}

func V4LoopMeetsStop(s Service) error {
	ctx := context.Background()
	b := v4.NewExponentialBackOff()
	for {
		err := s.Fetch(ctx)
		pause := b.NextBackOff()
		if !transient(err) || pause == v4.Stop {
			return err
		}
		time.Sleep(pause)
	}
}

func stopping5(ctx context.Context, s Service) (int, error) {
	err := s.Fetch(ctx)
	if errors.Is(err, ErrInvalid) {
		return 0, v5.Permanent(err)
	}
	return 0, err
}

func V5LimitLifted(s Service) (int, error) {
	ctx := context.Background()
	return v5.Retry(ctx, func() (int, error) { return stopping5(ctx, s) }, v5.WithMaxElapsedTime(0)) // want "unboundedretry"
}

func V5ConstantKeepsTheLimit(s Service) (int, error) {
	ctx := context.Background()
	return v5.Retry(ctx, func() (int, error) { return stopping5(ctx, s) }, v5.WithBackOff(v5.NewConstantBackOff(time.Second)))
}

func V7Blind(ctx context.Context, s Service) (int, error) {
	return v7.Retry(ctx, func() (int, error) { return 0, s.Fetch(ctx) }, v7.WithMaxTries(3)) // want "blindretry"
}

func V7Stops(ctx context.Context, s Service) (int, error) {
	return v7.Retry(ctx, func() (int, error) {
		err := s.Fetch(ctx)
		if errors.Is(err, ErrInvalid) {
			return 0, v7.Permanent(err)
		}
		return 0, err
	}, v7.WithMaxTries(3))
}
