package declared

import "time"

type Client struct{ transport func() error }

//retrylint:write
func (c *Client) Settle() error { return c.transport() }

func (c *Client) Look() error { return c.transport() }

func write(c *Client) (err error) {
	for attempt := range 9 { // want `c.Settle is retried on every error` `c.Settle is attempted 9 times after a timeout`
		if err = c.Settle(); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// Nothing says that this one can time out.
func unknown(c *Client) (err error) {
	for attempt := range 9 {
		if err = c.Look(); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
