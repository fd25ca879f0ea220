// Package waits holds retries that the server asks to wait.
package waits

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// The pause lies deep in a branch, and the operation takes no context.
func tide(ctx context.Context, url string) (err error) {
	for n := range 4 { // want "retryafter"
		var resp *http.Response
		if resp, err = http.Get(url); err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests {
			err = errors.New(resp.Status)
			if n < 3 {
				time.Sleep(time.Second << n)
			}
		} else {
			return nil
		}
	}
	return err
}
