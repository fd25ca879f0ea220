// Package settings holds the values that a library reads otherwise than its users expect.
package settings

import (
	"net/http"
	"os"
)

var slow = os.IsTimeout

func forecast(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
