// Package pay is a team's own client, described by its configuration and its directives.
package pay

import (
	"context"
	"errors"
	"net/http"
)

var (
	ErrHeld = errors.New("held")
	ErrKYC  = errors.New("kyc")
)

type Entry struct{ Ticket string }

type Ledger interface {
	Settle(ctx context.Context, ticket string) error
	Book(ctx context.Context, entry Entry) error
	Refund(ctx context.Context) error
	Remit(ctx context.Context) error
	Balance(ctx context.Context) error

	//retrylint:write
	Apply(ctx context.Context) error
	//retrylint:idempotent
	Transfer(ctx context.Context) error
}

type Runner interface {
	Again(attempts int, op func() error) error
	Maybe(op func() error) error
}

func Note() error { return get() }

//retrylint:write
func Mark() error { return get() }

//retrylint:idempotent the server keeps one order for each cart
func Order() error {
	resp, err := http.Post("https://shop.example/orders", "text/plain", nil)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func get() error {
	resp, err := http.Get("https://shop.example/do")
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
