package logistics

import (
	"fmt"
	"net/http"
	"time"
)

// Callers of one helper that differ only in a string are judged apart, whichever comes first.

func send(c *http.Client, care, method, url string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(method, url, nil)
		var resp *http.Response
		if resp, err = c.Do(req); err == nil {
			resp.Body.Close()
			if resp.StatusCode < 500 {
				return nil
			}
			err = fmt.Errorf("status %d", resp.StatusCode)
		}
		if care == "once" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func apples(c *http.Client) error {
	return send(c, "again", "POST", "https://depot.example/refunds") // want `unkeyedwrite: .*POST /refunds`
}

func figs(c *http.Client) error { return send(c, "once", "POST", "https://depot.example/refunds") }

func quinces(c *http.Client) error {
	return send(c, "again", "POST", "https://depot.example/refunds") // want `unkeyedwrite: .*POST /refunds`
}
