// Package sharedkey holds keys that do and do not tell operations apart.
package sharedkey

import (
	"crypto/rand"
	"log"
	"net/http"
	"strings"
	"time"

	"example.com/src/lib/web"
)

const api = "https://prizes.example"

func award(key, winner string) error {
	req, err := http.NewRequest(http.MethodPost, api+"/awards", strings.NewReader(winner))
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", key)
	return web.Send(req)
}

func awardMedal(winner string) error {
	return award("medal", winner) // want "sharedkey: constant"
}

func awardCup(winner string) error {
	return award("cup-"+winner, winner)
}

func awardRibbon(winner string) (err error) {
	for range 3 {
		if err = award("ribbon", winner); !web.Temporary(err) { // want "sharedkey: constant"
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

var run = rand.Text()

func awardVoucher(winner string) error {
	req, err := http.NewRequest(http.MethodPost, api+"/vouchers", strings.NewReader(winner))
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", run) // want "sharedkey: once per process"
	return web.Send(req)
}

func awardBook(winner string) error {
	return award(run+winner, winner)
}

func awardTeam(members []string) error {
	// The server drops a repeat.
	key := rand.Text()
	for _, member := range members {
		if err := award(key, member); err != nil { // want "sharedkey: every item"
			return err
		}
	}
	return nil
}

// The batch is logged, so it must stay where it is.
func awardClass(pupils []string) error {
	batch := rand.Text()
	log.Print("batch ", batch)
	for _, pupil := range pupils {
		for attempt := 1; ; attempt++ {
			err := award(batch, pupil) // want "sharedkey: every item"
			if err == nil {
				break
			}
			if !web.Temporary(err) || attempt == 3 {
				return err
			}
			time.Sleep(time.Second)
		}
	}
	return nil
}

func awardChoir(singers []string) error {
	batch := rand.Text()
	for _, singer := range singers {
		if err := award(batch+"/"+singer, singer); err != nil {
			return err
		}
	}
	return nil
}

func awardSoloist(singer string) (err error) {
	key := rand.Text()
	for _, pause := range []time.Duration{time.Second, time.Minute} {
		if err = award(key, singer); !web.Temporary(err) {
			break
		}
		time.Sleep(pause)
	}
	return err
}

func awardBadge(winner string) error {
	return award("badge", winner) // want "sharedkey: constant"
}

// A new key in awardBadge would change with each of these attempts.
func awardBadgeSurely(winner string) (err error) {
	for range 3 {
		if err = awardBadge(winner); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
