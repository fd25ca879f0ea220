package shapes

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"time"
)

// The literal is there for its deferred call.
func AttemptsInLiteral(ctx context.Context, l Ledger) (err error) {
	for range 3 { // want "blindretry"
		func() {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			err = l.Fetch(ctx)
		}()
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Within i < n, i == n never holds.
func NeverReachesLast(ctx context.Context, l Ledger, n int) error {
	for i := 0; i < n; i++ { // want "losterror"
		if err := l.Fetch(ctx); !os.IsTimeout(err) || i == n {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func onTimeouts(ctx context.Context, op func() error) (err error) {
	for i := range 3 {
		if err = op(); !os.IsTimeout(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second << i):
		}
	}
	return err
}

// That the inner retry can end with the context leaves no doubt of what the outer does about a timeout.
func WrapsPatientHelper(ctx context.Context, l Ledger) error {
	return onTimeouts(ctx, func() error { // want "nestedretry"
		return onTimeouts(ctx, func() error { return l.Fetch(ctx) })
	})
}

type Upload struct{ Body io.Reader }

type Counterparty interface {
	NewID() string
	Charge(ctx context.Context, checkout *Checkout) error
	PutObject(ctx context.Context, upload *Upload) error
}

func DrawsFromGenerator(ctx context.Context, t Counterparty) error {
	return onTimeouts(ctx, func() error { return t.Charge(ctx, &Checkout{IdempotencyKey: t.NewID()}) }) // want "freshkey"
}

func SendsReaderInStruct(ctx context.Context, t Counterparty, r io.Reader) error {
	return onTimeouts(ctx, func() error { return t.PutObject(ctx, &Upload{Body: r}) }) // want "spentbody"
}

func Announces(ctx context.Context, text []byte) error {
	return onTimeouts(ctx, func() error { // want "unkeyedwrite: send the message twice"
		resp, err := http.Post("https://chat.example/api/chat.postMessage", "application/json", bytes.NewReader(text))
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}
