package hop4

import "example.com/src/logistics/hop5"

func Relay(d interface {
	Refund(idempotencyKey string, cents int) error
},
) error {
	return hop5.Relay(d)
}
