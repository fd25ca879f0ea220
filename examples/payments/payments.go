// Package payments is a payment client with four retry bugs.
package payments

import (
	"crypto/rand"
	"os"
	"time"
)

// Charge takes a payment, and tries again if that fails.
func (c *Client) Charge(p Payment) (err error) {
	for attempt := range 3 {
		if err = c.post("/charges", "", p); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// Refund gives a payment back, and tries again if that times out.
func (c *Client) Refund(p Payment) error {
	for {
		err := c.post("/refunds", rand.Text(), p)
		if !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
}
