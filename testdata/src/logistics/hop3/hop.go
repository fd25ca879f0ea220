package hop3

import "example.com/src/logistics/hop4"

func Relay(d interface {
	Refund(idempotencyKey string, cents int) error
},
) error {
	return hop4.Relay(d)
}
