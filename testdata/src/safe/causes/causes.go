// Package causes holds retries that give up without saying why.
package causes

import (
	"errors"
	"os"
	"time"
)

type Sluice interface{ Level() (int, error) }

func drained(s Sluice, deadline time.Time) error {
	for { // want "losterror"
		if level, err := s.Level(); err == nil && level == 0 {
			return nil
		} else if errors.Is(err, os.ErrPermission) {
			return err
		}
		if time.Now().After(deadline) {
			return errors.New("the basin did not drain")
		}
		time.Sleep(time.Second)
	}
}

// The loop is left above the place where the next attempt is prepared.
func gauge(s Sluice) (int, error) {
	for n := 0; ; n++ { // want "losterror"
		level, err := s.Level()
		if err == nil {
			return level, nil
		}
		if n == 3 || errors.Is(err, os.ErrPermission) {
			break
		}
		time.Sleep(time.Second)
	}
	return 0, errors.New("the gauge is silent")
}

// A test holds the text.
func sound(s Sluice) (int, error) {
	for range 3 { // want "losterror"
		level, err := s.Level()
		if err == nil || errors.Is(err, os.ErrPermission) {
			return level, err
		}
		time.Sleep(time.Second)
	}
	return 0, errors.New("no sounding was taken")
}

// What follows may do without a level.
func open(s Sluice, swing func() error) error {
	for range 3 { // want "losterror"
		if _, err := s.Level(); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return swing()
}

// The error is hidden by a declaration that comes before the attempt, in one branch.
func survey(s Sluice, spare func() (Sluice, error)) (level int, err error) {
	for range 3 { // want "losterror"
		if spare != nil {
			other, err := spare()
			if err != nil {
				return 0, err
			}
			if level, err = other.Level(); os.IsTimeout(err) {
				time.Sleep(time.Second)
				continue
			}
		}
		break
	}
	return level, err
}
