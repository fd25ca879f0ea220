package libraries

import (
	"context"
	"time"

	"github.com/Rican7/retry"
	"github.com/Rican7/retry/strategy"
	"github.com/eapache/go-resiliency/retrier"
	"github.com/samber/lo"
)

func EapacheNoClassifier(ctx context.Context, s Service) error {
	return retrier.New(retrier.ConstantBackoff(3, time.Second), nil).RunCtx(ctx, s.Fetch) // want "blindretry"
}

func EapacheWhitelist(ctx context.Context, s Service) error {
	return retrier.New(retrier.ConstantBackoff(3, time.Second), retrier.WhitelistClassifier{ErrUnavailable}).RunCtx(ctx, s.Fetch)
}

type classifier struct{}

func (classifier) Classify(err error) retrier.Action {
	if transient(err) {
		return retrier.Retry
	}
	return retrier.Fail
}

func EapacheOwnClassifier(ctx context.Context, s Service) error {
	return retrier.New(retrier.ConstantBackoff(3, time.Second), classifier{}).RunCtx(ctx, s.Fetch)
}

func Rican7NoStrategy(ctx context.Context, s Service) error {
	return retry.Retry(func(uint) error { return s.Fetch(ctx) }) // want "blindretry" "hotretry" "unboundedretry"
}

func Rican7Strategies(ctx context.Context, s Service) (err error) {
	return retry.Retry(func(uint) error {
		err = s.Fetch(ctx)
		return err
	}, strategy.Limit(3), func(attempt uint) bool { return attempt == 0 || transient(err) }, strategy.Wait(time.Second))
}

func LoZeroAttempts(ctx context.Context, s Service) error {
	_, _, err := lo.AttemptWithDelay(0, time.Second, func(int, time.Duration) error { return s.Fetch(ctx) }) // want "blindretry" "unboundedretry"
	return err
}

func LoWhileTransient(ctx context.Context, s Service) error {
	_, _, err := lo.AttemptWhileWithDelay(3, time.Second, func(int, time.Duration) (error, bool) {
		err := s.Fetch(ctx)
		return err, transient(err)
	})
	return err
}
