// Package adapter implements the ports. It does not import the services, nor they it.
package adapter

import (
	"context"
	"crypto/rand"
	"log"
	"net/http"
	"time"

	"example.com/src/depot"
	"example.com/src/wired/port"
)

func post(ctx context.Context, client *http.Client, key string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://ferry.example/charges", nil)
	if err != nil {
		return err
	}
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

type Plain struct{}

func NewPlain() *Plain { return &Plain{} }

func (*Plain) Ring(ctx context.Context, _ port.Fare) error { return post(ctx, http.DefaultClient, "") }
func (*Plain) Handle(ctx context.Context, _ port.Fare) error {
	return post(ctx, http.DefaultClient, "")
}

type Keyed struct{}

func (Keyed) Ring(ctx context.Context, f port.Fare) error {
	return post(ctx, http.DefaultClient, "fare-"+f.Booking)
}

func (k Keyed) Charge(ctx context.Context, f port.Fare) error { return k.Ring(ctx, f) }
func (k Keyed) Handle(ctx context.Context, f port.Fare) error { return k.Ring(ctx, f) }

type Random struct{}

func (Random) Redeem(ctx context.Context, _ port.Fare) error {
	return post(ctx, http.DefaultClient, rand.Text())
}

// Logged has its Ring from the till that it embeds.
type Logged struct{ port.Till }

func (Logged) Close() { log.Print("closing the till") }

type Patient struct{ Attempts int }

func (p Patient) Do(_ context.Context, op func() error) (err error) {
	for attempt := range p.Attempts {
		if err = op(); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Board struct{}

func (Board) Sailings(ctx context.Context) (list []byte, err error) {
	for attempt := range 4 {
		if list, err = depot.Get(ctx, "https://ferry.example/sailings"); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return list, err
}

// Quay and Harbour hold a client each. Only that of Quay is set up to retry.
type Quay struct{ client *http.Client }

func NewQuay(client *http.Client) *Quay { return &Quay{client} }

func (q *Quay) Moor(ctx context.Context) error {
	return post(ctx, q.client, "") // want "unkeyedwrite: where Quay.client is the http.Client from main.main"
}

func (q *Quay) MoorOnce(ctx context.Context, booking string) error {
	return post(ctx, q.client, "berth-"+booking)
}

type Harbour struct{ client *http.Client }

func NewHarbour(client *http.Client) *Harbour { return &Harbour{client} }

func (h *Harbour) Moor(ctx context.Context) error { return post(ctx, h.client, "") }
