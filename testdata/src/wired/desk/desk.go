// Package desk retries through its ports, and cannot see what is behind them.
package desk

import (
	"context"
	"time"

	"example.com/src/depot"
	"example.com/src/wired/port"
)

type Ports struct {
	Till, Safe, Chosen, Wrapped port.Till
	Cards                       port.Cards
	Vouchers                    port.Vouchers
	Timetable                   port.Timetable
	Repeater                    port.Repeater
}

type Desk struct {
	ports Ports
	till  port.Till
	ring  func(context.Context, port.Fare) error
	berth Booker
}

func New(ports Ports, ring func(context.Context, port.Fare) error, b Booker) *Desk {
	return &Desk{ports: ports, till: ports.Till, ring: ring, berth: b}
}

type Booker interface {
	Moor(ctx context.Context) error
}

func (d *Desk) Unkeyed(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "unkeyedwrite: where Desk.till is adapter.Plain"
		if err = d.till.Ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Keyed(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 {
		if err = d.ports.Safe.Ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) EitherTill(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "unkeyedwrite: where Ports.Chosen is adapter.Plain"
		if err = d.ports.Chosen.Ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Promoted(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "unkeyedwrite: where Ports.Wrapped is adapter.Logged"
		if err = d.ports.Wrapped.Ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) FuncField(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "unkeyedwrite: where Desk.ring is adapter.Plain.Ring"
		if err = d.ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Fresh(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { // want "freshkey: where Ports.Vouchers is adapter.Random"
		if err = d.ports.Vouchers.Redeem(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// Named has a finding by the name of its method, which the wiring withdraws.
func (d *Desk) Named(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 {
		if err = d.ports.Cards.Charge(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Ignored(ctx context.Context, f port.Fare) (err error) {
	for attempt := range 3 { //retrylint:ignore unkeyedwrite the clerk refunds a double fare
		if err = d.till.Ring(ctx, f); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Nested(ctx context.Context) (err error) {
	for attempt := range 3 { // want "nestedretry: 3 × 4"
		if _, err = d.ports.Timetable.Sailings(ctx); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func (d *Desk) Injected(ctx context.Context, f port.Fare) error {
	return d.ports.Repeater.Do(ctx, func() error { return d.till.Ring(ctx, f) }) // want "unkeyedwrite: adapter.Patient"
}

func (d *Desk) InjectedAndKeyed(ctx context.Context, f port.Fare) error {
	return d.ports.Repeater.Do(ctx, func() error { return d.ports.Safe.Ring(ctx, f) })
}

// Arrive leads to a retrying client too, but it is the adapter that chooses the request.
func (d *Desk) Arrive(ctx context.Context) error { return d.berth.Moor(ctx) }
