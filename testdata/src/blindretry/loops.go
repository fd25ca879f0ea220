package blindretry

import (
	"context"
	"fmt"
	"log"
	"sync"
	"time"

	"example.com/src/depot"
)

func Stock(ctx context.Context, url string) ([]byte, error) {
	var last error
	for attempt := range 4 { // want "blindretry: depot.Get is retried on every error"
		body, err := depot.Get(ctx, url)
		if err != nil {
			last = err
			log.Printf("stock: retrying: %v", err)
			time.Sleep(time.Second << attempt)
			continue
		}
		return body, nil
	}
	return nil, fmt.Errorf("stock: %w", last)
}

func StockClassified(ctx context.Context, url string) ([]byte, error) {
	var last error
	for attempt := range 4 {
		body, err := depot.Get(ctx, url)
		if depot.Transient(err) {
			last = err
			time.Sleep(time.Second << attempt)
			continue
		}
		return body, err
	}
	return nil, fmt.Errorf("stock: %w", last)
}

// Cancellation is no classification.
func Shelves(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ { // want "blindretry"
		body, err := depot.Get(ctx, url)
		if err == nil || ctx.Err() != nil || attempt == 3 {
			return body, err
		}
		// Give the depot time to recover.
		time.Sleep(time.Second)
	}
}

func Warm(ctx context.Context, url string) (err error) {
	for range 3 { // want "blindretry"
		if err = depot.Touch(ctx, url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// The error is in scope in the if statement only.
func WarmQuietly(ctx context.Context, url string) {
	for range 3 { // want "blindretry"
		if err := depot.Touch(ctx, url); err != nil {
			log.Println("warm:", err)
			time.Sleep(time.Second)
			continue
		}
		break
	}
}

// The error has no name.
func WarmOrFail(ctx context.Context, url string) error {
	for range 3 { // want "blindretry" "losterror"
		if depot.Touch(ctx, url) == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("cannot warm %s", url)
}

func Primed(ctx context.Context, url string) ([]byte, error) {
	body, err := depot.Get(ctx, url)
	for n := 0; err != nil && n < 4; n++ { // want "blindretry"
		time.Sleep(time.Second << n)
		body, err = depot.Get(ctx, url)
	}
	return body, err
}

func Jump(ctx context.Context, url string) ([]byte, error) {
	tries := 0
again: // want "blindretry"
	body, err := depot.Get(ctx, url)
	if err != nil && tries < 3 {
		tries++
		time.Sleep(time.Second)
		goto again
	}
	return body, err
}

func Recur(ctx context.Context, url string, left int) ([]byte, error) {
	body, err := depot.Get(ctx, url)
	if err == nil || left == 0 {
		return body, err
	}
	time.Sleep(time.Second)
	return Recur(ctx, url, left-1) // want "blindretry"
}

// A break leaves the loop, so that the lock is still released.
func Locked(ctx context.Context, mu *sync.Mutex, url string) error {
	var err error
	mu.Lock()
	for range 3 { // want "blindretry"
		err = depot.Touch(ctx, url)
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	mu.Unlock()
	return err
}

// The way out on the last attempt releases the lock, so the fix takes that.
func LockedForGood(ctx context.Context, mu *sync.Mutex, url string) error {
	mu.Lock()
	for attempt := 1; ; attempt++ { // want "blindretry"
		err := depot.Touch(ctx, url)
		if err == nil {
			break
		}
		if attempt == 3 {
			mu.Unlock()
			return err
		}
		time.Sleep(time.Second)
	}
	mu.Unlock()
	return nil
}

// The break leaves only the switch.
func Switched(ctx context.Context, url string) (err error) {
	for range 3 { // want "blindretry"
		err = depot.Touch(ctx, url)
		switch {
		case err == nil:
			return nil
		case !depot.Transient(err):
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
