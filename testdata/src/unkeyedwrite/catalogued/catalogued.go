// Package catalogued holds writes whose key slots only the catalog knows.
package catalogued

import (
	"os"
	"time"
)

type Option struct{ tag string }

func Tagged(tag string) Option { return Option{tag} }

type Booking interface {
	Tag(tag string) Booking
	Do() error
}

// A Round is deduplicated by its Path, which must name a depot.
type Round struct{ Path, Day string }

type Courier interface {
	Collect(address string, options ...Option) error
	Van(day string) Booking
	Schedule(round Round) error
}

func collect(c Courier, address string) (err error) {
	for range 3 { // want "unkeyedwrite: collect twice"
		if err = c.Collect(address); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func collectTagged(c Courier, address, tag string) (err error) {
	for range 3 {
		if err = c.Collect(address, Tagged(tag)); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func bookVan(c Courier, day string) (err error) {
	for range 3 { // want "unkeyedwrite: book twice"
		if err = c.Van(day).Do(); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func schedule(c Courier, day string) (err error) {
	for range 3 { // want "unkeyedwrite: schedule twice"
		if err = c.Schedule(Round{Day: day}); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
