package hotretry

import (
	"database/sql"
	"os"
	"time"
)

func whileTimingOut(limit int, pause time.Duration, op func() error) (err error) {
	for range limit {
		if err = op(); !os.IsTimeout(err) {
			break
		}
		time.Sleep(pause)
	}
	return err
}

func patiently(limit int, pause time.Duration, op func() error) error {
	return whileTimingOut(limit, pause, op)
}

// Each call has a fix of its own, whatever the helper's other callers pass.
func compareCopies(source, target *sql.DB) (errs [2]error) {
	errs[0] = patiently(5, 0, func() error { // want "hotretry"
		_, err := source.Exec("DELETE FROM checksums")
		return err
	})
	errs[1] = patiently(5, 0, func() error { // want "hotretry"
		_, err := target.Exec("DELETE FROM checksums")
		return err
	})
	return errs
}

func clearCopy(db *sql.DB) error {
	return patiently(5, time.Second, func() error {
		_, err := db.Exec("DELETE FROM copies")
		return err
	})
}
