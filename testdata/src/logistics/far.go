package logistics

import (
	"errors"
	"time"

	"example.com/src/logistics/hop1"
)

type Till interface {
	Refund(idempotencyKey string, cents int) error
}

// A write five imports away is still seen.
func far(t Till) (err error) {
	for range 4 { // want `unkeyedwrite: hop1.Relay`
		if err = hop1.Relay(t); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
