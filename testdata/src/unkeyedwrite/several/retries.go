package several

import (
	"log"
	"time"

	"github.com/google/uuid"

	"example.com/src/lib/web"
)

// Each write needs a key of its own.
func fulfil(s *Shop, order string) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = s.Charge(order); err == nil {
			err = s.Ship(order)
		}
		if !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// The key is made, and only logged.
func takeBack(s *Shop, order string) (err error) {
	idempotencyKey := uuid.NewString()
	for range 3 { // want "unkeyedwrite: POST /refunds"
		if err = s.refund(order); !web.Temporary(err) {
			break
		}
		log.Printf("refund %s: %v", idempotencyKey, err)
		time.Sleep(time.Second)
	}
	return err
}

// One key for the attempt would drop every order but the first.
func chargeAll(s *Shop, orders []string) (err error) {
	for range 3 { // want "unkeyedwrite"
		for _, order := range orders {
			if err = s.Charge(order); err != nil {
				break
			}
		}
		if !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func chargeInHalves(s *Shop, first, second string) error {
	if err := s.post("/charges", first); err != nil {
		return err
	}
	return s.post("/charges", second)
}

// One call makes two writes, which one key cannot serve.
func split(s *Shop, first, second string) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = chargeInHalves(s, first, second); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
