package shop

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"example.com/src/configured/pay"
)

func keyedByArgument(ctx context.Context, ledger pay.Ledger, ticket string) (err error) {
	for range 3 {
		if err = ledger.Settle(ctx, ticket); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func emptyArgument(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite: settle twice"
		if err = ledger.Settle(ctx, ""); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func freshArgument(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "freshkey"
		if err = ledger.Settle(ctx, rand.Text()); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func keyedByField(ctx context.Context, ledger pay.Ledger, ticket string) (err error) {
	for range 3 {
		if err = ledger.Book(ctx, pay.Entry{Ticket: ticket}); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func unsetField(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = ledger.Book(ctx, pay.Entry{}); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredFunction(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = pay.Note(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredAsIdempotent(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 {
		if err = ledger.Refund(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredWord(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = ledger.Remit(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func markedMethod(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = ledger.Apply(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func markedFunction(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = pay.Mark(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func methodMarkedIdempotent(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 {
		if err = ledger.Transfer(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func functionMarkedIdempotent(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 {
		if err = pay.Order(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ignored(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { //retrylint:ignore unkeyedwrite the ledger drops repeats
		if err = ledger.Apply(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredError(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "permanentretry: ErrHeld"
		if err = ledger.Balance(ctx); !errors.Is(err, pay.ErrHeld) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredErrorWord(ctx context.Context, ledger pay.Ledger) (err error) {
	for range 3 { // want "permanentretry: ErrKYC"
		if err = ledger.Balance(ctx); !errors.Is(err, pay.ErrKYC) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func configuredHelper(ctx context.Context, ledger pay.Ledger, runner pay.Runner) error {
	return runner.Again(3, func() error { return ledger.Apply(ctx) }) // want "unkeyedwrite"
}

func helperOfWhichLittleIsKnown(ctx context.Context, ledger pay.Ledger, runner pay.Runner) error {
	return runner.Maybe(func() error { return ledger.Apply(ctx) })
}
