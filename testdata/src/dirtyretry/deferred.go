package dirtyretry

import (
	"context"
	"database/sql"
	"strings"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
)

func serially(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) (err error) {
	for range 5 {
		if err = commitOnReturn(ctx, db, work); err == nil || !strings.Contains(err.Error(), "40001") {
			break
		}
	}
	return err
}

func commitOnReturn(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) (err error) {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() {
		if err == nil {
			err = tx.Commit()
		} else {
			tx.Rollback()
		}
	}()
	return work(tx)
}

// A list of errors that are all nil is no error, so the commit follows.
func sweepTickets(ctx context.Context, db *sql.DB) (swept int64, err error) {
	err = serially(ctx, db, func(tx *sql.Tx) error { // want "dirtyretry"
		result, err := tx.ExecContext(ctx, "DELETE FROM tickets WHERE used")
		if err != nil {
			return err
		}
		n, err := result.RowsAffected()
		swept += n
		return utilerrors.NewAggregate([]error{err, nil})
	})
	return swept, err
}

func sweepTicketsAfresh(ctx context.Context, db *sql.DB) (swept int64, err error) {
	err = serially(ctx, db, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, "DELETE FROM tickets WHERE used")
		if err != nil {
			return err
		}
		swept, err = result.RowsAffected()
		return utilerrors.NewAggregate([]error{err, nil})
	})
	return swept, err
}
