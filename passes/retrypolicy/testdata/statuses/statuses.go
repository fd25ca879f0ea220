package statuses

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

var errGaveUp = errors.New("gave up")

func keepsThePolicy(url string) (*http.Response, error) {
	for attempt := range 3 {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode != 429 && resp.StatusCode != 503 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func retriesEveryStatus(url string) (*http.Response, error) {
	for attempt := range 3 { // want `http.Get is retried on every error, but the policy says unauthorized: \{retry: false, dead_letter: alert_oncall\}`
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func retriesUnauthorized(url string) (*http.Response, error) {
	for attempt := range 3 { // want `retried after HTTP 401, but the policy says unauthorized`
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode != 429 && resp.StatusCode != 401 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func retriesTheTeamsStatus(url string) (*http.Response, error) {
	for attempt := range 3 { // want `retried after HTTP 501, but the policy says gone_for_good`
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode != 429 && resp.StatusCode < 500 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func givesUpOnARateLimit(url string) (*http.Response, error) {
	for attempt := range 3 { // want `given up after HTTP 429, but the policy says rate_limit_exceeded`
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode != 503 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func leavesTheStatusToItsCaller(url string) (resp *http.Response, err error) {
	for attempt := range 4 {
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(500 * time.Millisecond << attempt)
	}
	return resp, err
}

func givesUpOnATimeout(url string) (*http.Response, error) {
	for attempt := range 3 { // want `given up after a timeout, but the policy says network_timeout`
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != 429 {
			return resp, err
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func givesUpOnATimeoutOfAWrite(order string) (*http.Response, error) {
	for attempt := range 3 {
		resp, err := http.Post("https://shop.example/orders", "text/plain", strings.NewReader(order))
		if err != nil || resp.StatusCode != 429 {
			return resp, err
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func tooManyForARateLimit(url string) (*http.Response, error) {
	for attempt := range 4 { // want `attempted 4 times after HTTP 429, but the policy says rate_limit_exceeded: .*; stop after 3 attempts`
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errGaveUp
}

func noCount(ctx context.Context, url string) (*http.Response, error) {
	for { // want `attempted with no limit on the count after a timeout`
		if resp, err := http.Get(url); err == nil {
			return resp, nil
		}
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func configurable(url string, attempts int, pause time.Duration) (resp *http.Response, err error) {
	for range attempts {
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(pause)
	}
	return resp, err
}

func noPause(url string) (resp *http.Response, err error) {
	for range 3 { // want `retried with no pause after a timeout, but the policy says network_timeout: .*; wait at least 500 ms`
		if resp, err = http.Get(url); err == nil {
			break
		}
	}
	return resp, err
}

func pauseDoesNotGrow(url string) (resp *http.Response, err error) {
	for range 4 { // want `waits at most 1 s before attempt 4 after a timeout, .*; wait at least 2 s`
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func pauseIsLongEnoughForItsAttempts(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func pausesByCode(url string) (*http.Response, error) {
	for attempt := range 3 {
		resp, err := http.Get(url)
		switch {
		case err != nil:
			time.Sleep(500 * time.Millisecond << attempt)
		case resp.StatusCode == 429:
			time.Sleep(time.Second << attempt)
		default:
			return resp, nil
		}
	}
	return nil, errGaveUp
}

func obeysRetryAfter(url string) (*http.Response, error) {
	for attempt := range 3 {
		resp, err := http.Get(url)
		pause := 500 * time.Millisecond << attempt
		if err == nil {
			if resp.StatusCode != 429 {
				return resp, nil
			}
			if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
				pause = time.Duration(seconds) * time.Second
			}
		}
		time.Sleep(pause)
	}
	return nil, errGaveUp
}

func waitForPort(address string) error {
	for range 100 {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	return fmt.Errorf("%s is not up", address)
}
