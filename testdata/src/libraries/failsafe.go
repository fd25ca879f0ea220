package libraries

import (
	"context"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"github.com/failsafe-go/failsafe-go/timeout"
)

func FailsafeDefaults(ctx context.Context, s Service) error {
	return failsafe.With(retrypolicy.NewWithDefaults[any]()).Run(func() error { return s.Fetch(ctx) }) // want "blindretry" "hotretry"
}

func FailsafeForever(s Service) error {
	ctx := context.Background()
	policy := retrypolicy.NewBuilder[any]().HandleErrors(ErrUnavailable).WithDelay(time.Second).WithMaxRetries(-1).Build()
	return failsafe.With(policy).Run(func() error { return s.Fetch(ctx) }) // want "unboundedretry"
}

func FailsafeAborts(ctx context.Context, s Service) error {
	policy := retrypolicy.NewBuilder[any]().AbortOnErrors(ErrInvalid).WithBackoff(time.Second, time.Minute).Build()
	return failsafe.With(policy).Run(func() error { return s.Fetch(ctx) })
}

func FailsafeWithoutRetryPolicy(ctx context.Context, s Service) error {
	return failsafe.With(timeout.New[any](time.Second)).Run(func() error { return s.Fetch(ctx) })
}
