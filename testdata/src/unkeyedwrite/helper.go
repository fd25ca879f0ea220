package unkeyedwrite

import (
	"context"
	"net/http"
	"strings"
	"time"

	"example.com/src/lib/tickets"
	"example.com/src/lib/web"
)

type Garage struct{ URL string }

func (g *Garage) request(method, path, body string) error {
	for attempt := 1; ; attempt++ {
		req, err := http.NewRequest(method, g.URL+path, strings.NewReader(body))
		if err != nil {
			return err
		}
		if err := web.Send(req); !web.Temporary(err) || attempt == 4 {
			return err
		}
		time.Sleep(time.Second)
	}
}

func (g *Garage) OrderTyres(size string) error {
	return g.request("POST", "/orders", size) // want "unkeyedwrite: POST /orders"
}

func (g *Garage) BookService(day string) error {
	return g.request("POST", "/appointments", day) // want "unkeyedwrite: POST /appointments"
}

func (g *Garage) CancelService(id string) error {
	return g.request("POST", "/appointments/"+id+"/cancel", "")
}

func (g *Garage) Services() error { return g.request("GET", "/appointments", "") }

func persist(op func() error) (err error) {
	for range 3 {
		if err = op(); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func buySeat(office *tickets.Client, seat string) error {
	return persist(func() error { return office.BuySeat(seat) }) // want "unkeyedwrite: POST /purchases"
}

func buyHeldSeat(office *tickets.Client, seat, hold string) error {
	return persist(func() error {
		return office.BuySeat(seat, func(r *http.Request) { r.Header.Set("Idempotency-Key", hold) })
	})
}

func buyGiftCard(ctx context.Context, office *tickets.Client, amount string) error {
	ctx = tickets.WithIdempotencyKey(ctx, "card-"+amount)
	return persist(func() error { return office.BuyGiftCard(ctx, amount) })
}

// The operation is declared before the retry, and the key must be too.
func buyProgramme(office *tickets.Client) error {
	buy := func() error { return office.BuySeat("programme") }
	return persist(buy) // want "unkeyedwrite: POST /purchases"
}

// One operation serves every seat, so no place is both before the attempts and inside the loop.
func buyRow(office *tickets.Client, seats []string) error {
	var seat string
	buy := func() error { return office.BuySeat(seat) }
	for _, seat = range seats {
		if err := persist(buy); err != nil { // want "unkeyedwrite: POST /purchases"
			return err
		}
	}
	return nil
}
