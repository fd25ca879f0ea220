//go:build go1.21

// Package old is written for a Go without crypto/rand.Text and math/rand/v2, and meets five rules in one loop.
package old

import (
	"bytes"
	"context"
	"errors"
	"net/http"
)

func donate(ctx context.Context, donation []byte) (*http.Response, error) {
	body := bytes.NewBuffer(donation)
	var last error
	for i := 0; i < 5; i++ { // want "unkeyedwrite" "spentbody" "leakedresponse" "retryafter" "hotretry"
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://give.example/donations", body)
		if err != nil {
			return nil, err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			last = err
			continue
		}
		if resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode >= 500 {
			last = errors.New(resp.Status)
			continue
		}
		return resp, nil
	}
	return nil, last
}
