// Package wire follows keys, paths and bodies on their way into a request.
package wire

import (
	"io"
	"net/http"
	"os"
	"time"
)

const seats = "https://box.example/v1/payments"

// again is a sound retry, so that what its callers send is all that can be wrong.
func again(op func() error) (err error) {
	for n := range 3 {
		if err = op(); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func finish(resp *http.Response, err error) error {
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func post(url string, body io.Reader, edit func(*http.Request)) error {
	req, err := http.NewRequest(http.MethodPost, url, body)
	if err != nil {
		return err
	}
	edit(req)
	return finish(http.DefaultClient.Do(req))
}

func plain(*http.Request) {}

func keyed(key string) error {
	return post(seats, nil, func(r *http.Request) { r.Header.Set("Idempotency-Key", key) })
}
