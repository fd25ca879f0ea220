// Package weakbackoff holds pauses that do and do not grow, vary and level off.
package weakbackoff

import (
	"context"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/cenkalti/backoff/v4"

	"example.com/src/lib/web"
)

func rainfall(url string) (resp *http.Response, err error) {
	for range 5 { // want "weakbackoff: is constant"
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(2 * time.Second)
	}
	return resp, err
}

func snowfall(ctx context.Context, url string) (err error) {
	for attempt := 1; attempt <= 5; attempt++ { // want "weakbackoff: no jitter"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		wait := time.Duration(attempt) * 200 * time.Millisecond
		log.Printf("waiting %v", wait)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
	return err
}

func wind(url string) (resp *http.Response, err error) {
	delay := time.Second
	for range 20 { // want "weakbackoff: without a cap"
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(delay)
		delay *= 2
	}
	return resp, err
}

func pressure(url string) (resp *http.Response, err error) {
	for attempt := range 20 {
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(rand.N(min(time.Second<<attempt, time.Minute)))
	}
	return resp, err
}

func humidity(url string, pause func(int) time.Duration) (resp *http.Response, err error) {
	for attempt := range 5 {
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(pause(attempt))
	}
	return resp, err
}

func smog(url string, attempt int) (*http.Response, error) {
	resp, err := http.Get(url)
	if !os.IsTimeout(err) || attempt == 5 {
		return resp, err
	}
	time.Sleep(time.Minute)
	return smog(url, attempt+1) // want "weakbackoff: is constant"
}

func once(ctx context.Context, url string) error {
	err := web.Get(ctx, url)
	if err != nil && !web.Temporary(err) {
		return backoff.Permanent(err)
	}
	return err
}

func tides(ctx context.Context, url string) error {
	return backoff.Retry(func() error { return once(ctx, url) }, backoff.WithMaxRetries(backoff.NewConstantBackOff(time.Second), 5)) // want "weakbackoff: is constant"
}

func waves(ctx context.Context, url string) error {
	return backoff.Retry(func() error { return once(ctx, url) }, backoff.NewExponentialBackOff())
}

func sunrise(ctx context.Context, url string) error {
	return retry.Do( // want "weakbackoff: is constant"
		func() error { return web.Get(ctx, url) },
		retry.RetryIf(web.Temporary),
		retry.Attempts(4),
		retry.Delay(time.Second),
		retry.DelayType(retry.FixedDelay),
	)
}

func moonrise(ctx context.Context, url string) (err error) {
	for i := 0; i < 5; i++ { // want "weakbackoff: is constant" "deafsleep"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Minute)
	}
	return err
}
