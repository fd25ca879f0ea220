// Package keys calls two services, of which only one is seen to read a key.
package keys

import (
	"errors"
	"net/http"
	"os"
	"time"
)

const (
	till    = "https://till.example.com"
	courier = "https://courier.example.com"
)

func refund(key string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodPost, till+"/refunds", nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("X-Idempotency-Key", key)
	return http.DefaultClient.Do(req)
}

func charge() (resp *http.Response, err error) {
	for n := range 3 { // want "unkeyedwrite"
		req, _ := http.NewRequest(http.MethodPost, till+"/charges", nil)
		if resp, err = http.DefaultClient.Do(req); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return resp, err
}

func order() error {
	var last error
	for n := range 3 { // want "unkeyedwrite"
		resp, err := http.Post(courier+"/orders", "text/plain", nil)
		if err != nil {
			last = err
			time.Sleep(time.Second << n)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 300 {
			return nil
		}
		last = errors.New(resp.Status)
		if resp.StatusCode < 500 {
			return last
		}
		time.Sleep(time.Second << n)
	}
	return last
}

// Without 503, which the author chose, nothing would be retried.
func reorder() error {
	for n := 0; ; n++ { // want "unkeyedwrite"
		resp, err := http.Post(courier+"/orders", "text/plain", nil)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode < 300 {
			return nil
		}
		if resp.StatusCode != http.StatusServiceUnavailable || n == 2 {
			return errors.New(resp.Status)
		}
		time.Sleep(time.Second << n)
	}
}
