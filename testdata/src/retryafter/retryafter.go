// Package retryafter holds retries of 429 that do and do not read Retry-After.
package retryafter

import (
	"context"
	"errors"
	"log"
	"net/http"
	"strconv"
	"time"

	"github.com/buildkite/roko"
	"github.com/cenkalti/backoff/v4"
	"github.com/hashicorp/go-retryablehttp"
)

func lyrics(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ { // want "retryafter: Retry-After"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || attempt == 4 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second << attempt)
	}
}

func chords(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || attempt == 4 {
			return resp, err
		}
		resp.Body.Close()
		seconds, _ := strconv.Atoi(resp.Header.Get("retry-after"))
		time.Sleep(time.Duration(max(seconds, 1)) * time.Second)
	}
}

func busy(status int) bool { return status == 429 || status >= 500 }

// The server's delay belongs to the pause that follows a response, and in its log line.
func covers(ctx context.Context, req *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "retryafter: Retry-After"
		resp, err := http.DefaultClient.Do(req)
		if attempt == 5 {
			return resp, err
		}
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		if !busy(resp.StatusCode) {
			return resp, nil
		}
		resp.Body.Close()
		wait := time.Duration(attempt) * time.Second
		log.Printf("waiting %v", wait)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// The pause comes first, where the last response is out of scope.
func charts(url string) (last error) {
	for attempt := range 5 { // want "retryafter: Retry-After"
		if attempt > 0 {
			time.Sleep(2 * time.Second)
		}
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if !busy(resp.StatusCode) {
			return nil
		}
		last = errors.New(resp.Status)
	}
	return last
}

func playlists(url string, left int) (*http.Response, error) {
	resp, err := http.Get(url)
	if err != nil || resp.StatusCode != 429 || left == 0 {
		return resp, err
	}
	resp.Body.Close()
	time.Sleep(5 * time.Second)
	return playlists(url, left-1) // want "retryafter: Retry-After"
}

func samples(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode == 429 || resp.StatusCode < 500 || attempt == 4 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
}

func credits(ctx context.Context, url string) error {
	retrier := roko.NewRetrier(roko.WithMaxAttempts(5), roko.WithStrategy(roko.Constant(time.Second)))
	return retrier.DoWithContext(ctx, func(r *roko.Retrier) error { // want "retryafter: Retry-After"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if busy(resp.StatusCode) {
			return errors.New(resp.Status)
		}
		return nil
	})
}

func tours(url string) error {
	return backoff.Retry(func() error { // want "retryafter: Retry-After"
		resp, err := http.Get(url)
		if err != nil {
			return backoff.Permanent(err)
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests {
			return errors.New(resp.Status)
		}
		return nil
	}, backoff.NewExponentialBackOff())
}

func venues(url string) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.CheckRetry = func(_ context.Context, resp *http.Response, err error) (bool, error) {
		return err == nil && resp.StatusCode == http.StatusTooManyRequests, err
	}
	return client.Get(url)
}
