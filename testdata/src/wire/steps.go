package wire

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"os"
	"time"
)

var (
	ErrEditConflict = errors.New("edit conflict")
	ErrRateLimited  = errors.New("rate limited")
)

type Till interface {
	Charge(ctx context.Context, cents int) error
	FindCharge(ctx context.Context, cents int) (found bool, err error)
}

type Plan interface {
	Save(ctx context.Context) error
	Debit(ctx context.Context, cents int) error
	InTransaction(ctx context.Context, work func(context.Context) error) error
}

func onConflict(op func() error) (err error) {
	for range 3 {
		if err = op(); !errors.Is(err, ErrEditConflict) {
			return err
		}
	}
	return err
}

func chargeThenSave(ctx context.Context, t Till, p Plan) error {
	return onConflict(func() error { // want "unkeyedwrite: t.Charge has succeeded when p.Save fails"
		if err := t.Charge(ctx, 900); err != nil {
			return err
		}
		return p.Save(ctx)
	})
}

func saveThenCharge(ctx context.Context, t Till, p Plan) error {
	return onConflict(func() error {
		if err := p.Save(ctx); err != nil {
			return err
		}
		return t.Charge(ctx, 900)
	})
}

func chargeUnlessDone(ctx context.Context, t Till, p Plan) error {
	charged := false
	return onConflict(func() error {
		if !charged {
			if err := t.Charge(ctx, 900); err != nil {
				return err
			}
			charged = true
		}
		return p.Save(ctx)
	})
}

func chargeUnlessFound(ctx context.Context, t Till, p Plan) error {
	return onConflict(func() error {
		found, err := t.FindCharge(ctx, 900)
		if err == nil && !found {
			err = t.Charge(ctx, 900)
		}
		if err != nil {
			return err
		}
		return p.Save(ctx)
	})
}

// The rate limit is the till's.
func chargeThenSaveWithinTheLimit(ctx context.Context, t Till, p Plan) (err error) {
	for n := range 3 {
		if err = t.Charge(ctx, 900); err == nil {
			err = p.Save(ctx)
		}
		if !errors.Is(err, ErrRateLimited) {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func chargeInATransaction(ctx context.Context, t Till, p Plan) error {
	return onConflict(func() error { // want "unkeyedwrite: t.Charge has succeeded when the commit fails"
		return p.InTransaction(ctx, func(ctx context.Context) error { return t.Charge(ctx, 900) })
	})
}

func debitInATransaction(ctx context.Context, p Plan) error {
	return onConflict(func() error {
		return p.InTransaction(ctx, func(ctx context.Context) error { return p.Debit(ctx, 900) })
	})
}

func statementBesideATransaction(db *sql.DB, seat string) error {
	for n := 0; ; n++ { // want "unkeyedwrite: has succeeded when the commit fails"
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if _, err := db.Exec("INSERT INTO sales (seat) VALUES (?)", seat); err != nil {
			return errors.Join(err, tx.Rollback())
		}
		if err = tx.Commit(); !errors.Is(err, driver.ErrBadConn) || n == 2 {
			return err
		}
	}
}

func nextTillIfNothingHappened(ctx context.Context, tills []Till) (err error) {
	for _, t := range tills {
		if err = t.Charge(ctx, 900); !errors.Is(err, ErrRateLimited) {
			return err
		}
	}
	return err
}

func nextAmount(ctx context.Context, t Till, amounts []int) (err error) {
	for _, cents := range amounts {
		if err = t.Charge(ctx, cents); !os.IsTimeout(err) {
			return err
		}
	}
	return err
}

func everyTill(ctx context.Context, tills []Till) (errs []error) {
	for _, t := range tills {
		if err := t.Charge(ctx, 900); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

func nextTillAfterATimeout(ctx context.Context, tills []Till) (err error) {
	for _, t := range tills { // want "unkeyedwrite: t.Charge"
		if err = t.Charge(ctx, 900); !os.IsTimeout(err) {
			return err
		}
	}
	return err
}
