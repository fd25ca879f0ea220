package hop5

func Relay(d interface {
	Refund(idempotencyKey string, cents int) error
},
) error {
	return d.Refund("", 1)
}
