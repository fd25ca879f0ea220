// Package port declares what the ferry's services need.
package port

import "context"

type Fare struct {
	Booking string
	Cents   int
}

type Till interface {
	Ring(ctx context.Context, f Fare) error
}

type Cards interface {
	Charge(ctx context.Context, f Fare) error
}

type Vouchers interface {
	Redeem(ctx context.Context, f Fare) error
}

type Timetable interface {
	Sailings(ctx context.Context) ([]byte, error)
}

type Repeater interface {
	Do(ctx context.Context, op func() error) error
}

type Kiosk interface {
	Handle(ctx context.Context, f Fare) error
}
