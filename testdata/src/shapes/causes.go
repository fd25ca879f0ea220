package shapes

import (
	"context"
	"errors"
	"iter"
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

// A part that never arrives is left out, and the loop goes on to the next.
func SkipsPart(ctx context.Context, s Store, names []string) (parts []string, err error) {
	for _, name := range names {
		for attempt := 1; attempt <= 3; attempt++ { // want "losterror"
			part, err := s.Load(ctx, name)
			if err == nil {
				parts = append(parts, part)
				break
			}
			if !os.IsTimeout(err) {
				return nil, err
			}
			time.Sleep(time.Second << attempt)
		}
	}
	return parts, nil
}

func paced(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
			time.Sleep(time.Second << i)
		}
	}
}

func IteratorRunsOut(ctx context.Context, s Store) error {
	for range paced(3) { // want "losterror"
		if _, err := s.Load(ctx, "one"); !os.IsTimeout(err) {
			return err
		}
	}
	return errors.New("gave up")
}

// The line names the only error that is retried.
func PrintsTimeouts(ctx context.Context, s Store) error {
	for attempt := range 3 {
		if _, err := s.Load(ctx, "one"); !os.IsTimeout(err) {
			return err
		}
		log.Print("the request timed out")
		time.Sleep(time.Second << attempt)
	}
	return errors.New("no reply")
}

// Whoever waits for a file knows why it cannot be found.
func SocketAppears(path string) error {
	for range 5 {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errors.New("the socket never appeared")
}

// The variable held the cause, and is cleared on purpose once that is logged.
func LogsThenClears(ctx context.Context, s Store) (err error) {
	for attempt := range 3 {
		if _, err = s.Load(ctx, "key"); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	if err != nil {
		log.Print(err)
	}
	err = nil
	return
}
