package shapes

import (
	"context"
	"errors"
	"log"
	"os"
	"time"
)

var ErrApprovalPending = errors.New("approval pending")

// Only one error is retried, so running out of time can mean only that.
func Approved(ctx context.Context, s Store) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		if _, err := s.Load(ctx, "approval"); !errors.Is(err, ErrApprovalPending) {
			return err
		}
	}
	return errors.New("timed out")
}

var ErrCheckpoint = errors.New("checkpoint")

// The line that is logged for it says which.
func AfterCheckpoint(ctx context.Context, s Store) error {
	for attempt := range 3 {
		if _, err := s.Load(ctx, "one"); !errors.Is(err, ErrCheckpoint) {
			return err
		}
		log.Print("a checkpoint took place")
		time.Sleep(time.Second << attempt)
	}
	return errors.New("too many tries")
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// The loop is never given an error that it could wrap.
func Appears(name string) error {
	for range 10 {
		if exists(name) {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errors.New("no certificate")
}

func OwnsUp(ctx context.Context, s Store, use func(string)) {
	version := ""
	for attempt := 0; attempt < 3 && version == ""; attempt++ {
		var err error
		if version, err = s.Load(ctx, "version"); err != nil && !os.IsTimeout(err) {
			return
		}
		time.Sleep(time.Second)
	}
	if version == "" {
		log.Print("falling back to the first version")
		version = "1"
	}
	use(version)
}
