// Package shop has flaws that the baseline beside it records. Do not edit it: the baseline holds digests of its code.
package shop

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

var ErrFrozen = errors.New("on ice")

type Ledger interface {
	Settle(ctx context.Context, cents int, key string) error
	Refund(ctx context.Context, cents int) error
}

type Retrier interface {
	Do(attempts int, op func() error) error
}

type Till struct{ ledger Ledger }

func (t *Till) Close(ctx context.Context) (err error) {
	for attempt := range 6 {
		if err = t.ledger.Settle(ctx, 100, ""); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (t *Till) Reopen(ctx context.Context) error {
	for {
		err := t.ledger.Settle(ctx, 100, rand.Text())
		if !errors.Is(err, ErrFrozen) && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

func Return(ctx context.Context, retrier Retrier, ledger Ledger) error {
	return retrier.Do(8, func() error { return ledger.Refund(ctx, 100) })
}

func Tip(ctx context.Context, ledger Ledger, cents int) error {
	return ledger.Settle(ctx, cents, "tip")
}
