package unkeyedwrite

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"example.com/src/lib/web"
)

type Laundry struct{ URL string }

// BookMachine is exported, so its signature stays.
func (l *Laundry) BookMachine(ctx context.Context, slot []byte) error {
	return l.create(ctx, "/bookings", slot)
}

func (l *Laundry) create(ctx context.Context, path string, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, l.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	return web.Send(req)
}

func bookMachine(ctx context.Context, l *Laundry, slot []byte) (err error) {
	for range 3 { // want "unkeyedwrite: POST /bookings"
		if err = l.BookMachine(ctx, slot); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) call(method, path string, header http.Header, body []byte) error {
	req, err := http.NewRequest(method, l.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	for name, values := range header {
		req.Header[name] = values
	}
	return web.Send(req)
}

func (l *Laundry) buySoap(order []byte) (err error) {
	for range 3 { // want "unkeyedwrite: POST /orders"
		if err = l.call(http.MethodPost, "/orders", nil, order); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) buySoftener(order []byte) (err error) {
	header := http.Header{"Accept-Language": {"de"}}
	for range 3 { // want "unkeyedwrite: POST /orders"
		if err = l.call(http.MethodPost, "/orders", header, order); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) renameMachine(name []byte) (err error) {
	for range 3 {
		if err = l.call(http.MethodPut, "/machines/1/name", nil, name); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) credit(amount []byte) error { return l.creditOnce("", amount) }

func (l *Laundry) creditOnce(token string, amount []byte) error {
	req, err := http.NewRequest(http.MethodPost, l.URL+"/credits", bytes.NewReader(amount))
	if err != nil {
		return err
	}
	if token != "" {
		req.Header.Set("X-Idempotency-Key", token)
	}
	return web.Send(req)
}

func (l *Laundry) topUp(amount []byte) (err error) {
	for range 3 { // want "unkeyedwrite: POST /credits"
		if err = l.credit(amount); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) compensate(amount []byte) (err error) {
	for range 3 { // want "unkeyedwrite: POST /credits"
		if err = l.creditOnce("", amount); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (l *Laundry) redeem(voucher string, amount []byte) (err error) {
	for range 3 {
		if err = l.creditOnce(voucher, amount); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
