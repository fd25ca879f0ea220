// Package depot is the client of a warehouse service, for other cases to call. It does not retry.
package depot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
)

// A StatusError is an answer outside the 2xx range.
type StatusError struct{ Code int }

func (e *StatusError) Error() string { return fmt.Sprintf("depot answered %d", e.Code) }

func Get(ctx context.Context, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return nil, &StatusError{Code: resp.StatusCode}
	}
	return io.ReadAll(resp.Body)
}

// Touch fetches a page for its effect on the cache.
func Touch(ctx context.Context, url string) error {
	_, err := Get(ctx, url)
	return err
}

// Transient holds for server errors and those of the network.
func Transient(err error) bool {
	var status *StatusError
	if errors.As(err, &status) {
		return status.Code >= 500
	}
	var network net.Error
	return errors.As(err, &network)
}
