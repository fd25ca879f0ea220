package hop1

import "example.com/src/logistics/hop2"

func Relay(d interface {
	Refund(idempotencyKey string, cents int) error
},
) error {
	return hop2.Relay(d)
}
