package losterror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"example.com/src/depot"
)

func Shadowed(ctx context.Context, url string) ([]byte, error) {
	var err error
	for range 3 { // want "losterror: always nil"
		body, err := depot.Get(ctx, url)
		if !depot.Transient(err) {
			return body, err
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

func NeverSet(ctx context.Context, url string) error {
	var last error
	for range 3 { // want "losterror: always nil"
		if err := depot.Touch(ctx, url); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return last
}

func Message(ctx context.Context, url string) ([]byte, error) {
	for range 3 { // want "losterror: does not say why"
		body, err := depot.Get(ctx, url)
		if !depot.Transient(err) {
			return body, err
		}
		time.Sleep(time.Second)
	}
	return nil, errors.New("100% of attempts failed")
}

func Logged(ctx context.Context, url string) ([]byte, error) {
	for range 3 {
		body, err := depot.Get(ctx, url)
		if !depot.Transient(err) {
			return body, err
		}
		log.Println(err)
		time.Sleep(time.Second)
	}
	return nil, errors.New("all attempts failed")
}

func Status(url string) (*http.Response, error) {
	for range 3 { // want "losterror: does not say why"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, fmt.Errorf("cannot fetch %s", url)
}

var ErrGaveUp = errors.New("gave up")

func Sentinel(ctx context.Context, url string) error {
	for range 3 { // want "losterror: does not say why"
		err := depot.Touch(ctx, url)
		if !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return ErrGaveUp
}

var errSpent = errors.New("attempts spent")

func Spent(err error) bool { return err == errSpent }

// Wrapping the sentinel would defeat the comparison in Spent, so there is no fix.
func Compared(ctx context.Context, url string) error {
	for range 3 { // want "losterror"
		err := depot.Touch(ctx, url)
		if !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return errSpent
}

// The time may be up before any attempt has failed.
func Deadline(ctx context.Context, url string) error {
	timeout := time.After(time.Minute)
	for { // want "losterror"
		select {
		case <-timeout:
			return errors.New("timed out")
		case <-time.After(time.Second):
			err := depot.Touch(ctx, url)
			if depot.Transient(err) {
				continue
			}
			return err
		}
	}
}

func ReturnsNil(ctx context.Context, url string) error {
	for range 3 { // want "losterror: as if it had succeeded"
		err := depot.Touch(ctx, url)
		if !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func GoesOn(ctx context.Context, url, path string) error {
	var page []byte
	for range 3 { // want "losterror: as if it had succeeded"
		body, err := depot.Get(ctx, url)
		if err == nil {
			page = body
			break
		}
		if !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return os.WriteFile(path, page, 0o600)
}

func Backoff(ctx context.Context, url string) error {
	return wait.ExponentialBackoff(wait.Backoff{Steps: 4, Duration: time.Second, Factor: 2}, func() (bool, error) { // want "losterror"
		err := depot.Touch(ctx, url)
		if depot.Transient(err) {
			return false, nil
		}
		return true, err
	})
}

// The body of the last refusal is returned as the answer, which is no report of the cause.
func readsRefusalAsAnswer(url string) ([]byte, error) {
	var resp *http.Response
	for attempt := range 3 { // want "losterror"
		if resp != nil {
			resp.Body.Close()
		}
		var err error
		if resp, err = http.Get(url); err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// The message names both statuses by which a server turns its clients away.
func turnedAway(ctx context.Context, url string) error {
	for attempt := range 3 {
		err := depot.Touch(ctx, url)
		var status *depot.StatusError
		if !errors.As(err, &status) || status.Code != http.StatusTooManyRequests && status.Code != http.StatusServiceUnavailable {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return errors.New("rate limit exceeded")
}
