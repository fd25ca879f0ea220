// Package sorted shows that a stop goes into the classifier that the code has.
package sorted

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"time"
)

// A LoomError holds the status of a refusal.
type LoomError struct{ StatusCode int }

func (e *LoomError) Error() string { return fmt.Sprint("the loom answered ", e.StatusCode) }

func weave(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return &LoomError{resp.StatusCode}
	}
	return nil
}

func worthRetrying(err error) bool {
	var refusal *LoomError
	return !errors.As(err, &refusal) || refusal.StatusCode != http.StatusGone
}

// Its classifier serves this retry alone.
func warp(url string) (err error) {
	for range 5 { // want "permanentretry"
		if err = weave(url); err == nil {
			return nil
		}
		if !worthRetrying(err) {
			log.Printf("the warp is lost: %v", err)
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// IsFatal has callers that this package does not show.
func IsFatal(err error) bool {
	var refusal *LoomError
	return errors.Is(err, fs.ErrClosed) || errors.As(err, &refusal) && refusal.StatusCode == http.StatusGone
}

func weft(url string) (err error) {
	for range 5 { // want "permanentretry"
		if err = weave(url); err == nil {
			return nil
		}
		if IsFatal(err) {
			return fmt.Errorf("the weft is lost: %w", err)
		}
		time.Sleep(time.Second)
	}
	return err
}

func retryable(err error) bool { return !errors.Is(err, context.Canceled) }

// The author has chosen to retry everything.
func dye(url string) (err error) {
	for range 5 { // want "blindretry"
		if err = weave(url); err == nil || !retryable(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Shuttle struct{ url string }

func (s *Shuttle) pass() error { return weave(s.url) }

var spare = &Shuttle{}

func anyShuttle() *Shuttle { return spare }

// Another shuttle may not refuse.
func pattern() (err error) {
	tries := 0
	for shuttle := anyShuttle(); tries < 5; shuttle = anyShuttle() { // want "blindretry"
		if err = shuttle.pass(); err == nil {
			return nil
		}
		tries++
		time.Sleep(time.Second)
	}
	return err
}

type Bobbin interface{ Close() error }

// The bobbin is closed only after the pause.
func wind(url string, take func() Bobbin) (err error) {
	for range 5 { // want "blindretry"
		bobbin := take()
		if err = weave(url); err == nil {
			return bobbin.Close()
		}
		time.Sleep(time.Second)
		bobbin.Close()
	}
	return err
}
