// Package logistics holds operations whose names, or whose package's, only resemble those of loggers, pauses and sessions.
package logistics

import (
	"context"
	"errors"
	"time"
)

var ErrDeclined = errors.New("declined")

type Depot interface {
	Login(ctx context.Context, user string) error
	RecordDelivery(ctx context.Context, parcel string) error
	TakePayment(ctx context.Context, cents int) error
	SetCreditLimit(ctx context.Context, cents int) error
	DelayShipment(ctx context.Context, parcel int) error
	ExitPosition(ctx context.Context) error
	SaveSession(ctx context.Context, token string) error
	SetWeightLimit(grams int)

	//retrylint:write
	Log(ctx context.Context, parcel string) error
	//retrylint:write
	Sleep(ctx context.Context) error
}

func login(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.Login`
		if err = d.Login(ctx, "clerk"); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func record(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.RecordDelivery`
		if err = d.RecordDelivery(ctx, "a"); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func take(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.TakePayment`
		if err = d.TakePayment(ctx, 5); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func limit(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.SetCreditLimit`
		if err = d.SetCreditLimit(ctx, 5); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
		d.SetWeightLimit(1)
	}
	return err
}

func delay(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.DelayShipment`
		if err = d.DelayShipment(ctx, 5); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func exit(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `hotretry: d.ExitPosition`
		if err = d.ExitPosition(ctx); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func save(ctx context.Context, d Depot) error {
	for { // want `unboundedretry: d.SaveSession`
		if err := d.SaveSession(ctx, "a"); err == nil || errors.Is(err, ErrDeclined) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func declaredLog(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `unkeyedwrite: d.Log`
		if err = d.Log(ctx, "a"); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func declaredSleep(ctx context.Context, d Depot) (err error) {
	for range 4 { // want `unkeyedwrite: d.Sleep`
		if err = d.Sleep(ctx); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Clock interface {
	SleepContext(ctx context.Context, d time.Duration) error
	Take() time.Time
}

func logAndRest(error) { time.Sleep(time.Second) }

func slept(ctx context.Context, d Depot, c Clock) (err error) {
	for range 4 {
		if err = d.Login(ctx, "clerk"); err == nil || errors.Is(err, ErrDeclined) || c.SleepContext(ctx, time.Second) != nil {
			break
		}
	}
	return err
}

func limited(ctx context.Context, d Depot, c Clock) (err error) {
	for range 4 {
		c.Take()
		if err = d.Login(ctx, "clerk"); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
	}
	return err
}

func rested(ctx context.Context, d Depot) (err error) {
	for range 4 {
		if err = d.Login(ctx, "clerk"); err == nil || errors.Is(err, ErrDeclined) {
			break
		}
		logAndRest(err)
	}
	return err
}
