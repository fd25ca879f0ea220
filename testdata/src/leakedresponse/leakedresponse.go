// Package leakedresponse holds retries that do and do not close a failed response.
package leakedresponse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v4"
)

func recipe(url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "leakedresponse: still open"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 || attempt == 3 {
			return resp, err
		}
		time.Sleep(time.Second)
	}
}

func menu(url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 || attempt == 3 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
}

// A transport error goes round too, and brings no response.
func reviews(url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "leakedresponse: still open"
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode < 500 || attempt == 3 {
			return resp, err
		}
		time.Sleep(time.Second)
	}
}

func allergens(url string) ([]byte, error) {
	var last error
	for range 3 { // want "leakedresponse: still open"
		resp, err := http.Get(url)
		if err != nil {
			last = err
			time.Sleep(time.Second)
			continue
		}
		if resp.StatusCode >= 500 {
			detail, _ := io.ReadAll(io.LimitReader(resp.Body, 512))
			last = fmt.Errorf("%s: %s", resp.Status, detail)
			time.Sleep(time.Second)
			continue
		}
		defer resp.Body.Close()
		return io.ReadAll(resp.Body)
	}
	return nil, last
}

// The caller reads the last response, whatever its status.
func specials(url string) (resp *http.Response, err error) {
	for range 3 { // want "leakedresponse: still open"
		if resp, err = http.Get(url); err != nil || resp.StatusCode < 500 {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func prices(url string) (last error) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
		last = errors.New(resp.Status)
		time.Sleep(time.Second)
	}
	return last
}

func wines(url string, left int) (*http.Response, error) {
	resp, err := http.Get(url)
	if err == nil && resp.StatusCode == http.StatusBadGateway && left > 0 {
		time.Sleep(time.Second)
		return wines(url, left-1) // want "leakedresponse: still open"
	}
	return resp, err
}

func desserts(url string) (*http.Response, error) {
	return backoff.RetryWithData(func() (*http.Response, error) { // want "leakedresponse: still open"
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode >= 500 {
			return nil, errors.New(resp.Status)
		}
		return resp, nil
	}, backoff.NewExponentialBackOff())
}

func check(resp *http.Response, err error) error {
	if err == nil && resp.StatusCode >= 500 {
		return errors.New(resp.Status)
	}
	return err
}

// The library drops every response but the last.
func starters(url string) (*http.Response, error) {
	return backoff.RetryWithData(func() (*http.Response, error) { // want "leakedresponse: still open"
		resp, err := http.Get(url)
		return resp, check(resp, err)
	}, backoff.NewExponentialBackOff())
}

func drinks(url string, consume func(*http.Response) error) error {
	return backoff.Retry(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		return consume(resp)
	}, backoff.NewExponentialBackOff())
}

// What is left of a long body keeps the connection.
func readsStart(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ { // want "leakedresponse"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 || attempt == 4 {
			return resp, err
		}
		io.ReadAll(io.LimitReader(resp.Body, 512))
		time.Sleep(time.Second << attempt)
	}
}

// The context that ends is not the request's.
func cancelsAnother(ctx context.Context, url string) error {
	for attempt := 0; ; attempt++ { // want "leakedresponse"
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		_, cancel := context.WithCancel(ctx)
		resp, err := http.DefaultClient.Do(req)
		cancel()
		if err != nil || resp.StatusCode < 500 {
			return err
		} else if attempt == 4 {
			return errors.New(resp.Status)
		}
		time.Sleep(time.Second << attempt)
	}
}
