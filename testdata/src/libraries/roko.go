package libraries

import (
	"context"
	"time"

	"github.com/buildkite/roko"
)

func breaking(ctx context.Context, s Service, r *roko.Retrier) error {
	err := s.Fetch(ctx)
	if !transient(err) {
		r.Break()
	}
	return err
}

func RokoBlind(ctx context.Context, s Service) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(3), roko.WithStrategy(roko.Constant(time.Second)))
	return r.DoWithContext(ctx, func(*roko.Retrier) error { return s.Fetch(ctx) }) // want "blindretry"
}

func RokoForever(s Service) error {
	ctx := context.Background()
	r := roko.NewRetrier(roko.TryForever(), roko.WithStrategy(roko.Constant(time.Second)))
	return r.Do(func(r *roko.Retrier) error { return breaking(ctx, s, r) }) // want "unboundedretry"
}

func RokoNoPause(ctx context.Context, s Service) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(5), roko.WithStrategy(roko.Constant(0)))
	return r.Do(func(r *roko.Retrier) error { return breaking(ctx, s, r) }) // want "hotretry"
}

func RokoBreaks(s Service) error {
	ctx := context.Background()
	r := roko.NewRetrier(roko.WithMaxAttempts(3), roko.WithStrategy(roko.Exponential(2*time.Second, 0)))
	return r.Do(func(r *roko.Retrier) error { return breaking(ctx, s, r) })
}
