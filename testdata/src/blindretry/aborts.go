package blindretry

import (
	"context"
	"errors"

	"github.com/cenkalti/backoff/v4"
)

type codedError interface {
	error
	Reason() int
}

type Mirror interface {
	FetchPart(ctx context.Context, n int) error
}

// The flag spares the later attempts their call, and does not end them.
func fetchPart(ctx context.Context, m Mirror, n int, aborted *error) error {
	return backoff.Retry(func() error { // want "blindretry"
		if *aborted != nil {
			return errors.New("another part has failed")
		}
		err := m.FetchPart(ctx, n)
		if coded, ok := err.(codedError); ok && coded.Reason() == 7 {
			*aborted = err
		}
		return err
	}, backoff.NewExponentialBackOff())
}
