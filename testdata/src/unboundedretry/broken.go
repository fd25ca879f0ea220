package unboundedretry

import (
	"context"
	"fmt"
	"os"
	"time"

	"example.com/src/depot"
)

func NeverAdvanced(ctx context.Context, url string) (err error) {
	tries := 0
	for tries < 3 { // want "unboundedretry: tries does not advance"
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Skipped(ctx context.Context, url string) (err error) {
	for left := 3; left > 0; { // want "unboundedretry: left does not advance"
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second)
		if os.IsTimeout(err) {
			continue
		}
		left--
	}
	return err
}

func Advanced(ctx context.Context, url string) (err error) {
	for left := 3; left > 0; {
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		left--
		time.Sleep(time.Second)
	}
	return err
}

func DeclaredInside(ctx context.Context, url string) error {
	for { // want "unboundedretry: failures does not advance"
		failures := 0
		err := depot.Touch(ctx, url)
		if failures++; !depot.Transient(err) || failures > 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Unchanged(ctx context.Context, url string, attempt int) error {
	err := depot.Touch(ctx, url)
	if !depot.Transient(err) || attempt >= 3 {
		return err
	}
	time.Sleep(time.Second)
	return Unchanged(ctx, url, attempt) // want "unboundedretry: attempt does not advance"
}

func Renewed(url string) error {
	for { // want "unboundedretry: the timeout starts again"
		err := depot.Touch(context.Background(), url)
		if !depot.Transient(err) {
			return err
		}
		select {
		case <-time.After(time.Minute):
			return fmt.Errorf("no answer in a minute: %w", err)
		case <-time.After(time.Second):
		}
	}
}
