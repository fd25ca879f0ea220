// Package unkeyedwrite holds writes that are retried with and without a key.
package unkeyedwrite

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"os"
	"time"

	"example.com/src/lib/web"
)

const api = "https://bikes.example/v1"

func rentBike(ctx context.Context, rental []byte) error {
	// The dock's modem is slow to wake up.
	for attempt := 1; ; attempt++ { // want "unkeyedwrite: idempotency key"
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, api+"/rentals", bytes.NewReader(rental))
		if err != nil {
			return err
		}
		req.Header.Set("Content-Type", "application/json")
		if err := web.Send(req); !web.Temporary(err) || attempt == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

func rentBikeOnce(ctx context.Context, booking string, rental []byte) error {
	for attempt := 1; ; attempt++ {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, api+"/rentals", bytes.NewReader(rental))
		if err != nil {
			return err
		}
		req.Header.Set("Idempotency-Key", booking)
		if err := web.Send(req); !web.Temporary(err) || attempt == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

func searchBikes(ctx context.Context, filter []byte) error {
	for attempt := 1; ; attempt++ {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, api+"/bikes/search", bytes.NewReader(filter))
		if err != nil {
			return err
		}
		if err := web.Send(req); !web.Temporary(err) || attempt == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

// Each fine needs a key of its own, and the name "key" is taken.
func issueFines(key string, fines [][]byte) error {
	for _, fine := range fines {
	attempts:
		for attempt := 1; ; attempt++ { // want "unkeyedwrite: idempotency key"
			req, err := http.NewRequest(http.MethodPost, api+"/fines", bytes.NewReader(fine))
			if err != nil {
				return err
			}
			req.Header.Set("Authorization", key)
			switch err := web.Send(req); {
			case err == nil:
				break attempts
			case !web.Temporary(err) || attempt == 3:
				return err
			}
			time.Sleep(time.Second)
		}
	}
	return nil
}

// The request has no body, so it is built once.
func extendRental(id string) error {
	req, err := http.NewRequest(http.MethodPost, api+"/rentals/"+id+"/extensions", nil)
	if err != nil {
		return err
	}
	tries := 0
resend: // want "unkeyedwrite: idempotency key"
	err = web.Send(req)
	if tries++; web.Temporary(err) && tries < 3 {
		time.Sleep(time.Second)
		goto resend
	}
	return err
}

func orderHelmet(client *http.Client, order []byte) (resp *http.Response, err error) {
	for range 3 { // want "unkeyedwrite: idempotency key"
		resp, err = client.Post(api+"/orders", "application/json", bytes.NewReader(order))
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func tipMechanic(amount string) (resp *http.Response, err error) {
	for range 3 { // want "unkeyedwrite: idempotency key"
		resp, err = http.PostForm(api+"/tips", url.Values{"amount": {amount}})
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func logIn(password string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = http.PostForm(api+"/login", url.Values{"password": {password}})
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// ReportTheft has no place before its attempts.
func ReportTheft(report []byte, left int) error {
	req, err := http.NewRequest(http.MethodPost, api+"/thefts", bytes.NewReader(report))
	if err != nil {
		return err
	}
	if err := web.Send(req); !web.Temporary(err) || left == 0 {
		return err
	}
	time.Sleep(time.Second)
	return ReportTheft(report, left-1) // want "unkeyedwrite: idempotency key"
}
