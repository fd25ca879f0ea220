// Package revived shows the fixes of retries that cannot do what they are written for.
package revived

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"
)

func sift(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return fmt.Errorf("sift: %w", err)
	}
	return resp.Body.Close()
}

func asserted(url string) (err error) {
	for range 3 { // want "deadretry"
		err = sift(url)
		if slow, ok := err.(interface{ Timeout() bool }); ok && slow.Timeout() {
			time.Sleep(time.Second)
			continue
		}
		break
	}
	return err
}

type Wheel interface{ MustTurn() }

func panicking(wheel Wheel) error {
	return retry.Do(func() error { // want "deadretry"
		wheel.MustTurn()
		return nil
	}, retry.Attempts(3))
}

func deliver(url string, sack []byte) (err error) {
	flour := bytes.NewReader(sack)
	req, err := http.NewRequest(http.MethodPut, url, flour)
	if err != nil {
		return err
	}
	if len(sack) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(flour), nil }
	}
	for range 3 { // want "spentbody" "blindretry"
		if req.Body, err = req.GetBody(); err != nil {
			return err
		}
		var resp *http.Response
		if resp, err = http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return err
}
