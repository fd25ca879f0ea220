package shapes

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// Only its callers show that it has a body, and it is still the one place to mend.
func exchange(method, url string, payload []byte) (*http.Response, error) {
	var req *http.Request
	if payload == nil {
		req, _ = http.NewRequest(method, url, nil)
	} else {
		req, _ = http.NewRequest(method, url, bytes.NewReader(payload))
	}
	for attempt := 1; ; attempt++ { // want "spentbody"
		resp, err := http.DefaultClient.Do(req)
		if err != nil || resp.StatusCode != http.StatusServiceUnavailable || attempt == 3 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second << attempt)
	}
}

func PutName() (*http.Response, error) {
	return exchange("PUT", "https://example.com/name", []byte("name"))
}

func PutColour() (*http.Response, error) {
	return exchange("PUT", "https://example.com/colour", []byte("colour"))
}

// Tests replace it.
var runRetry = backoff.Retry

func ThroughVariable(url string) error {
	return runRetry(func() error { // want "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		_, err = io.Copy(io.Discard, resp.Body)
		return err
	}, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 3))
}
