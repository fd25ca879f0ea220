// Package habits shows fixes that use the code's own counter, settings and words.
package habits

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"example.com/src/lib/web"
)

type Loom struct {
	url   string
	turns int
	rest  time.Duration
}

func (l *Loom) warp(ctx context.Context) (err error) {
	for range l.turns {
		if err = web.Get(ctx, l.url); !web.Temporary(err) {
			break
		}
		time.Sleep(l.rest)
	}
	return err
}

// It pauses for the field that another method of its type does.
func (l *Loom) weft(ctx context.Context) (err error) {
	for range 3 { // want "hotretry: no pause"
		if err = web.Get(ctx, l.url); !web.Temporary(err) {
			break
		}
	}
	return err
}

// The pause follows the test of the count, and grows by the loop's own counter.
func spin(ctx context.Context, url string) error {
	spins := 0
	for { // want "hotretry: no pause"
		spins++
		err := web.Get(ctx, url)
		if !web.Temporary(err) || spins == 4 {
			return err
		}
	}
}

// The limit tests the counter that is there for the log.
func card(url string) error {
	var failures int
	for { // want "unboundedretry"
		err := web.Get(context.Background(), url)
		if !web.Temporary(err) {
			return err
		}
		failures++
		log.Printf("carding has failed %d times", failures)
		time.Sleep(time.Second)
	}
}

// Like its own pause, the new one does not follow the last attempt.
func dye(url string) error {
	for dip := 0; dip < 4; dip++ { // want "hotretry: no pause"
		resp, err := http.Get(url)
		if err != nil {
			log.Print("the vat does not answer: ", err)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
		log.Print("the vat answers ", resp.Status)
		if dip < 3 {
			time.Sleep(time.Second << dip)
		}
	}
	return errors.New("the vat is cold")
}

// A pause that the server gives is none to copy. The new one does not come before giving up.
func rinse(url string) error {
	var baths int
	for { // want "hotretry: no pause"
		if baths > 3 {
			return os.ErrDeadlineExceeded
		}
		resp, err := http.Get(url)
		if err != nil {
			log.Print(err)
			baths++
			continue
		}
		resp.Body.Close()
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		if resp.StatusCode != http.StatusTooManyRequests || seconds < 1 {
			return nil
		}
		log.Print("the bath answers ", resp.Status)
		time.Sleep(time.Duration(seconds) * time.Second)
		baths++
	}
}

// The line that announces the pause gives the server's.
func bleach(url string) error {
	delay := time.Second
	for range 4 { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		log.Printf("throttled, trying again in %v", delay)
		time.Sleep(delay)
		delay *= 2
	}
	return errors.New("throttled")
}

// A lease takes a duration, and is no pause.
func comb(url string, lease func(time.Duration) error) error {
	for range 4 { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		time.Sleep(time.Second)
		_ = lease(time.Minute)
	}
	return errors.New("throttled")
}

// Either call may be the attempt, and both stop.
func knit(ctx context.Context, url string, plain bool) (err error) {
	for row := range 5 { // want "blindretry"
		if plain {
			if err = web.Get(ctx, url); err != nil {
				time.Sleep(time.Second << row)
				continue
			}
		} else {
			err = web.Put(ctx, url, nil)
			if err != nil {
				time.Sleep(time.Second << row)
				continue
			}
		}
		return nil
	}
	return fmt.Errorf("knit: %w", err)
}

// The first attempt is made before the loop, so no pause may precede the test of its outcome.
func felt(ctx context.Context, url string) error {
	err := web.Get(ctx, url)
	for i := 0; i < 3; i++ { // want "hotretry: no pause"
		if !web.Temporary(err) {
			break
		}
		err = web.Get(ctx, url)
	}
	return err
}
