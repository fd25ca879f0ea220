// Package repeats shows when it is safe to give up the retries of a write, and to give it a key.
package repeats

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"
)

func post(url string, body []byte) error {
	resp, err := http.Post(url, "text/plain", bytes.NewReader(body))
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// Each request makes one more review.
func review(base string, body []byte) (err error) {
	for range 3 { // want "unkeyedwrite" "blindretry"
		var resp *http.Response
		if resp, err = http.Post(base+"/reviews", "text/plain", bytes.NewReader(body)); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return err
}

// Nothing shows that the receiver minds a repeat.
func forward(url string, body []byte) (err error) {
	for range 3 { // want "unkeyedwrite" "blindretry"
		if err = post(url, body); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

var ErrNoSuchAddress = errors.New("no such address")

type Letter struct{ To, IdempotencyKey string }

type Mailer interface {
	SendEmail(ctx context.Context, letter Letter) error
}

// The letter is a copy, whose key the caller may have set.
func notify(ctx context.Context, mailer Mailer, letter Letter) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = mailer.SendEmail(ctx, letter); err == nil || errors.Is(err, ErrNoSuchAddress) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func welcome(ctx context.Context, mailer Mailer, to string) error {
	return notify(ctx, mailer, Letter{To: to})
}
