package shapes

import (
	"bytes"
	"context"
	"errors"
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

// However many errors there are, all are returned.
func JoinsAllErrors(ctx context.Context, l Ledger, n int) error {
	var errs []error
	for i := 0; i < n; i++ {
		err := l.Fetch(ctx)
		if !os.IsTimeout(err) {
			return err
		}
		errs = append(errs, err)
		time.Sleep(time.Second)
	}
	return errors.Join(errs...)
}

func EndsWithFirstTick(l Link) error {
	limit := time.NewTicker(time.Minute)
	for l.Restore() != nil { // want "losterror"
		select {
		case <-limit.C:
			return errors.New("the link never came up")
		default:
			time.Sleep(time.Second)
		}
	}
	return nil
}

type FilledResponse struct{ HTTP *http.Response }

func StopsByFilledResponse(send interface{ Make(*FilledResponse) error }, passed *FilledResponse) (err error) {
	for range 3 {
		if err = send.Make(passed); err == nil || passed.HTTP != nil && passed.HTTP.StatusCode < 500 {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func SearchesEarlierSlots(ctx context.Context, blocks interface {
	Block(ctx context.Context, slot int) error
}, slot int) (err error) {
	for previous := slot - 1; previous > 0; previous-- {
		if err = blocks.Block(ctx, previous); !os.IsNotExist(err) {
			break
		}
	}
	return err
}

func isConflict(err error) bool { return os.IsExist(err) }

// The server refuses a second one, and the function expects that.
func (c Chat) CreatePool() error {
	if err := deliver(http.MethodPost, "https://chat.example/pools"); !isConflict(err) {
		return err
	}
	return nil
}

func promptMenu(ui interface{ DisplayMenu() error }) (err error) {
	for { // want "unboundedretry"
		if err = ui.DisplayMenu(); err != ErrBeaten {
			return err
		}
	}
}

type Cmd interface{ Run() error }

func RunsBehindInterface(cmd Cmd) (err error) {
	for i := range 3 {
		if err = cmd.Run(); err == nil {
			break
		}
		time.Sleep(time.Second << i)
	}
	return err
}

type Judge interface {
	ShouldRetry(attempt int, took time.Duration) bool
}

// The time that one attempt took is no timer that starts anew.
func AsksPolicyWithDuration(ctx context.Context, l Ledger, j Judge) error {
	for attempt := 0; ; attempt++ {
		start := time.Now()
		if err := l.Fetch(ctx); !os.IsTimeout(err) || !j.ShouldRetry(attempt, time.Since(start)) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func WrapsFirstError(ctx context.Context, l Ledger, first error) error {
	for range 3 {
		if err := l.Fetch(ctx); !errors.Is(err, os.ErrDeadlineExceeded) && !os.IsTimeout(err) && !errors.Is(err, io.EOF) {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.Join(errors.New("gave up"), first)
}

type Hash struct{ Sum string }

func FindsKnownAncestor(store interface {
	Get(*Hash) error
	Parent(*Hash) *Hash
}, current *Hash) error {
	for {
		if err := store.Get(current); !os.IsNotExist(err) {
			return err
		}
		current = store.Parent(current)
	}
}
