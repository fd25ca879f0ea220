package dirtyretry

import (
	"context"
	"database/sql"
	"errors"
)

type Purse struct{ Coins int64 }

func spend(ctx context.Context, db *sql.DB, purse *Purse, price int64) error {
	return serially(ctx, db, func(tx *sql.Tx) error { // want "dirtyretry: purse.Coins keeps the change"
		if purse.Coins < price {
			return errors.New("too few coins")
		}
		purse.Coins -= price
		_, err := tx.ExecContext(ctx, "UPDATE purses SET coins = $1", purse.Coins)
		return err
	})
}

func topUp(ctx context.Context, db *sql.DB, level, extra float64) error {
	return serially(ctx, db, func(tx *sql.Tx) error { // want "dirtyretry: level keeps the change"
		level += extra
		_, err := tx.ExecContext(ctx, "UPDATE tanks SET level = $1", level)
		return err
	})
}

func spendFromRow(ctx context.Context, db *sql.DB, purse *Purse, price int64) error {
	return serially(ctx, db, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, "SELECT coins FROM purses").Scan(&purse.Coins); err != nil {
			return err
		}
		purse.Coins -= price
		_, err := tx.ExecContext(ctx, "UPDATE purses SET coins = $1", purse.Coins)
		return err
	})
}

func spendReloaded(ctx context.Context, db *sql.DB, purse *Purse, price int64, reload func(*sql.Tx, *Purse) error) error {
	return serially(ctx, db, func(tx *sql.Tx) error {
		if err := reload(tx, purse); err != nil {
			return err
		}
		purse.Coins -= price
		_, err := tx.ExecContext(ctx, "UPDATE purses SET coins = $1", purse.Coins)
		return err
	})
}

func spendFromCopy(ctx context.Context, db *sql.DB, purse *Purse, price int64) error {
	saved := *purse
	return serially(ctx, db, func(tx *sql.Tx) error {
		*purse = saved
		purse.Coins -= price
		_, err := tx.ExecContext(ctx, "UPDATE purses SET coins = $1", purse.Coins)
		return err
	})
}

func spendOnCopy(ctx context.Context, db *sql.DB, purse *Purse, price int64) error {
	return serially(ctx, db, func(tx *sql.Tx) error {
		next := *purse
		next.Coins -= price
		_, err := tx.ExecContext(ctx, "UPDATE purses SET coins = $1", next.Coins)
		return err
	})
}

func recordRuns(ctx context.Context, db *sql.DB) error {
	runs := 0
	return serially(ctx, db, func(tx *sql.Tx) error {
		runs++
		_, err := tx.ExecContext(ctx, "UPDATE jobs SET runs = $1", runs)
		return err
	})
}
