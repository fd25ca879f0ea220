// Package deafsleep holds pauses that do and do not end with the context.
package deafsleep

import (
	"context"
	"log"
	"net/http"
	"os"
	"sync"
	"time"

	"example.com/src/lib/web"
)

func stock(ctx context.Context, url string) (err error) {
	for attempt := range 5 { // want "deafsleep: ignores the context"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second << attempt) // the warehouse restarts slowly
	}
	return err
}

func prices(ctx context.Context, url string) (err error) {
	for attempt := range 5 {
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second << attempt):
		}
	}
	return err
}

func suppliers(url string) (resp *http.Response, err error) {
	for attempt := range 5 {
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func inStock(ctx context.Context, url string) bool {
	for range 5 { // want "deafsleep: ignores the context"
		err := web.Get(ctx, url)
		if !web.Temporary(err) {
			return err == nil
		}
		log.Print(err)
		time.Sleep(time.Second)
	}
	return false
}

func shelf(ctx context.Context, url string, left int) (string, error) {
	err := web.Get(ctx, url)
	if web.Temporary(err) && left > 0 {
		time.Sleep(time.Second)
		return shelf(ctx, url, left-1) // want "deafsleep: ignores the context"
	}
	return url, err
}

// A return from the pause would keep the lock.
func inventory(ctx context.Context, mu *sync.Mutex, url string) (err error) {
	mu.Lock()
	for range 5 { // want "deafsleep: ignores the context"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	mu.Unlock()
	return err
}
