// Package limits holds endless retries, of which some are meant to be.
package limits

import (
	"errors"
	"log"
	"time"
)

const maxRetries = 4

var ErrBusy = errors.New("busy")

type Kiln interface {
	Read() (int, error)
	Adjust(degrees int) error
}

func temperature(k Kiln) (int, error) {
	for { // want "unboundedretry"
		if degrees, err := k.Read(); !errors.Is(err, ErrBusy) {
			return degrees, err
		}
		time.Sleep(time.Second)
	}
}

func heat(k Kiln) error {
	for { // want "unboundedretry"
		if err := k.Adjust(900); errors.Is(err, ErrBusy) {
			log.Print(err)
		} else {
			return err
		}
		time.Sleep(time.Second)
	}
}

// The name of the error is in use after the loop.
func cycle(k Kiln) error {
	degrees, err := k.Read()
	for { // want "unboundedretry"
		if err := k.Adjust(degrees); !errors.Is(err, ErrBusy) {
			log.Print(err)
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// The name of the error is in use later in the loop.
func soak(k Kiln) error {
	for { // want "unboundedretry"
		if err := k.Adjust(600); !errors.Is(err, ErrBusy) {
			return err
		}
		degrees, err := k.Read()
		log.Print(degrees, err)
		time.Sleep(time.Second)
	}
}

func ramp(k Kiln, degrees int, note string) error {
	err := k.Adjust(degrees)
	if errors.Is(err, ErrBusy) {
		log.Print(note)
		time.Sleep(time.Second)
		return ramp(k, degrees, "again") // want "unboundedretry"
	}
	return err
}

func cool(k Kiln) error {
	// This goes on for ever, since a hot kiln must not be left.
	for { // want "unboundedretry"
		if err := k.Adjust(20); !errors.Is(err, ErrBusy) {
			return err
		}
		time.Sleep(time.Second)
	}
}
