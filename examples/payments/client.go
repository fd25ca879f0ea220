package payments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// ErrInsufficientFunds is the bank's refusal of a payment.
var ErrInsufficientFunds = errors.New("insufficient funds")

// A StatusError is any other answer than success.
type StatusError struct{ StatusCode int }

func (e *StatusError) Error() string { return fmt.Sprintf("the bank answered %d", e.StatusCode) }

// A Payment is an amount on a card.
type Payment struct {
	Card  string `json:"card"`
	Cents int64  `json:"cents"`
}

// A Client talks to a bank that deduplicates requests by their Idempotency-Key header.
type Client struct {
	URL  string
	HTTP *http.Client
}

func (c *Client) post(path, idempotencyKey string, p Payment) error {
	body, err := json.Marshal(p)
	if err != nil {
		return err
	}
	req, err := http.NewRequest(http.MethodPost, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if idempotencyKey != "" {
		req.Header.Set("Idempotency-Key", idempotencyKey)
	}
	resp, err := c.HTTP.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	switch resp.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusPaymentRequired:
		return ErrInsufficientFunds
	}
	return &StatusError{resp.StatusCode}
}
