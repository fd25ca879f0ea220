// Package web is the HTTP plumbing that several cases share. It does not retry.
package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
)

// A StatusError is an answer other than success.
type StatusError struct{ Status int }

func (e *StatusError) Error() string { return http.StatusText(e.Status) }

// Temporary reports whether the request timed out or the server is in trouble.
func Temporary(err error) bool {
	var status *StatusError
	return os.IsTimeout(err) || errors.As(err, &status) && status.Status >= 500
}

// Send makes one request and discards the answer.
func Send(req *http.Request) error {
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return &StatusError{resp.StatusCode}
	}
	return nil
}

// Get asks for a resource once.
func Get(ctx context.Context, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	return Send(req)
}

// Put stores a resource once.
func Put(ctx context.Context, url string, body io.Reader) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPut, url, body)
	if err != nil {
		return err
	}
	return Send(req)
}
