// Package kiosk gets its port from a container.
package kiosk

import (
	"context"
	"time"

	"example.com/src/depot"
	"example.com/src/wired/port"
)

type Stall struct{ kiosk port.Kiosk }

func NewStall(k port.Kiosk) *Stall { return &Stall{k} }

func (s *Stall) Serve(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "unkeyedwrite: where Stall.kiosk is adapter.Plain"
		if err = s.kiosk.Handle(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
