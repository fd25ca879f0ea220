package hop2

import "example.com/src/logistics/hop3"

func Relay(d interface {
	Refund(idempotencyKey string, cents int) error
},
) error {
	return hop3.Relay(d)
}
