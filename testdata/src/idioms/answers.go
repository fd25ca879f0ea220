package idioms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// A body that is read to its end gives its connection back.
func ReadsBodyWhole(u string) error {
	for i := 0; ; i++ {
		resp, err := http.Get(u)
		if err != nil {
			return err
		}
		body, _ := io.ReadAll(resp.Body)
		if resp.StatusCode < 500 {
			return nil
		} else if i == 2 {
			return fmt.Errorf("%s: %s", resp.Status, body)
		}
		pause(i)
	}
}

func DrainsBody(u string) (*http.Response, error) {
	for i := 0; ; i++ {
		resp, err := http.Get(u)
		if err != nil || resp.StatusCode < 500 || i == 2 {
			return resp, err
		}
		io.Copy(io.Discard, resp.Body)
		pause(i)
	}
}

// To cancel a request's context closes its connection.
func CancelsAttempt(ctx context.Context, u string) (err error) {
	for i := range 3 {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
		var resp *http.Response
		resp, err = http.DefaultClient.Do(req)
		cancel()
		if err != nil || resp.StatusCode < 500 {
			return err
		}
		err = errors.New(resp.Status)
		pause(i)
	}
	return err
}

func CancelsOnReturn(ctx context.Context, u string) error {
	return again(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
		resp, err := http.DefaultClient.Do(req)
		if err == nil && resp.StatusCode >= 300 {
			return &APIError{Status: resp.StatusCode}
		}
		return err
	})
}

type Zones interface {
	Delete(zone string) (*http.Response, error)
}

// An SDK's method returns the response that it has read and closed, beside its error.
func SDKResponse(zones Zones, zone string) error {
	for i := 0; ; i++ {
		resp, err := zones.Delete(zone)
		if resp == nil || resp.StatusCode != http.StatusServiceUnavailable || i == 2 {
			return err
		}
		pause(i)
	}
}

// The error quotes the body of the last response.
func QuotesBody(u string) error {
	var body []byte
	for i := range 3 {
		resp, err := http.Get(u)
		if err != nil {
			return err
		}
		body, _ = io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
		pause(i)
	}
	return fmt.Errorf("no luck: %s", body)
}
