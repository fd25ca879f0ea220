package sdks

import (
	"context"
	"fmt"
	"time"

	"github.com/googleapis/gax-go/v2"
	"github.com/grafana/dskit/backoff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"
	"google.golang.org/grpc/codes"
)

func DskitNoCount(s Service) (err error) {
	b := backoff.New(context.Background(), backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute})
	for b.Ongoing() { // want "unboundedretry"
		if err = s.Fetch(context.Background()); !transient(err) {
			return err
		}
		b.Wait()
	}
	return err
}

func DskitOwnError(ctx context.Context, s Service) error {
	b := backoff.New(ctx, backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute, MaxRetries: 5})
	for b.Ongoing() { // want "losterror"
		if err := s.Fetch(ctx); err == nil || ctx.Err() != nil || isInvalid(err) {
			return err
		}
		b.Wait()
	}
	return b.Err()
}

func DskitLastError(ctx context.Context, s Service) (err error) {
	b := backoff.New(ctx, backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute, MaxRetries: 5})
	for b.Ongoing() {
		if err = s.Fetch(ctx); !transient(err) {
			return err
		}
		b.Wait()
	}
	return fmt.Errorf("%w: %w", b.Err(), err)
}

func isInvalid(err error) bool { return err == ErrInvalid }

func TerraformMarksAll(ctx context.Context, s Service) error {
	return retry.RetryContext(ctx, time.Minute, func() *retry.RetryError { // want "blindretry"
		if err := s.Fetch(ctx); err != nil {
			return retry.RetryableError(err)
		}
		return nil
	})
}

func TerraformMarksTransient(ctx context.Context, s Service) error {
	return retry.Retry(time.Minute, func() *retry.RetryError {
		if err := s.Fetch(ctx); transient(err) {
			return retry.RetryableError(err)
		} else if err != nil {
			return retry.NonRetryableError(err)
		}
		return nil
	})
}

func GaxOnCodes(ctx context.Context, s Service) error {
	return gax.Invoke(ctx, func(ctx context.Context, _ gax.CallSettings) error { return s.Fetch(ctx) },
		gax.WithRetry(func() gax.Retryer { return gax.OnCodes([]codes.Code{codes.Unavailable}, gax.Backoff{}) }))
}

func GaxOnce(ctx context.Context, s Service) error {
	return gax.Invoke(ctx, func(ctx context.Context, _ gax.CallSettings) error { return s.Fetch(ctx) })
}
