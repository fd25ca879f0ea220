// Package till is the client of a ticket office, which the handlers call.
package till

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

var (
	ErrCardExpired = errors.New("card expired")
	ErrUnavailable = errors.New("till unavailable")
)

// A Fare is a payment to take.
type Fare struct {
	Rider          string
	IdempotencyKey string `json:"-"`
}

type Client struct{ URL string }

func (c *Client) Charge(ctx context.Context, fare Fare) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/charges", strings.NewReader(fare.Rider))
	if err != nil {
		return err
	}
	if fare.IdempotencyKey != "" {
		req.Header.Set("Idempotency-Key", fare.IdempotencyKey)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusPaymentRequired:
		return ErrCardExpired
	case resp.StatusCode >= 500:
		return ErrUnavailable
	}
	return nil
}

// Refresh brings a timetable up to date, which does no harm twice.
func (c *Client) Refresh(ctx context.Context, line string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+"/lines/"+line, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// A Ledger remembers what has been paid.
type Ledger interface {
	Paid(ctx context.Context, rider string) (bool, error)
	Mark(ctx context.Context, rider string) error
}
