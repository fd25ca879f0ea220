package main

import (
	"context"
	"database/sql"
	"errors"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// transact runs its work again when another connection has written since the transaction began to read.
func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) (err error) {
	for range 2 {
		var tx *sql.Tx
		if tx, err = db.BeginTx(ctx, nil); err != nil {
			return err
		}
		if err = work(tx); err == nil {
			err = tx.Commit()
		}
		_ = tx.Rollback()
		var refusal *sqlite.Error
		if !errors.As(err, &refusal) || refusal.Code() != codes.SQLITE_BUSY_SNAPSHOT {
			break
		}
	}
	return err
}

// closeDay marks all fares as billed, and returns their riders.
func closeDay(ctx context.Context, db *sql.DB, meanwhile func()) ([]string, error) {
	var billed []string
	err := transact(ctx, db, func(tx *sql.Tx) error { // want "dirtyretry: billed"
		rows, err := tx.QueryContext(ctx, "SELECT rider FROM fares ORDER BY rider")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var rider string
			if err := rows.Scan(&rider); err != nil {
				return err
			}
			billed = append(billed, rider)
		}
		meanwhile()
		_, err = tx.ExecContext(ctx, "UPDATE fares SET billed = 1")
		return err
	})
	return billed, err
}
