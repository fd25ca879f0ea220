// Package exits shows how a stop leaves a loop: by the code's own way, unless that would say something false.
package exits

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"
)

const maxTries = 5

var errTooManyTries = errors.New("the kiln does not answer")

func glaze(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the kiln answered %d", resp.StatusCode)
	}
	return nil
}

// The message keeps its words, but for the count.
func counted(url string) error {
	var last error
	for range maxTries { // want "blindretry"
		if last = glaze(url); last == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("cannot glaze %s after %d attempts: %w", url, maxTries, last)
}

// A message that gives the attempts that were made stays true.
func countedTruly(url string) (err error) {
	made := 0
	for made < maxTries { // want "blindretry"
		made++
		if err = glaze(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("cannot glaze after %d attempts: %w", made, err)
}

// More than a return follows, so the break stays, and is unsafe.
func announced(url string) (err error) {
	for range maxTries { // want "blindretry"
		if err = glaze(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	log.Printf("no glaze after %d attempts", maxTries)
	return err
}

func rest(delay time.Duration) time.Duration {
	time.Sleep(delay)
	return 2 * delay
}

// The stop comes before a pause that a function makes, and does not return the sentinel for running out.
func fire(url string) error {
	delay := time.Second
	for range maxTries { // want "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			log.Print(err)
			delay = rest(delay)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		log.Printf("the kiln answered %d", resp.StatusCode)
		log.Printf("retry after %v", delay)
		delay = rest(delay)
	}
	return errTooManyTries
}

var patience = 5

// SetPatience sets the number of attempts.
func SetPatience(n int) { patience = n }

// The stop joins the branch that gives up, though that is an else.
func cool(url string) error {
	for i := 0; ; i++ { // want "blindretry"
		resp, err := http.Get(url)
		if err == nil {
			resp.Body.Close()
		}
		if err == nil && resp.StatusCode < 400 {
			break
		} else if i+1 >= patience {
			if err == nil {
				err = fmt.Errorf("%s: HTTP %d", url, resp.StatusCode)
			}
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

// A response that is not retried has an error of its own below the branch.
func vent(url string) error {
	var last error
	for attempt := 1; attempt <= 3; attempt++ { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			last = err
			time.Sleep(time.Second)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode == http.StatusTooManyRequests && attempt < 3 {
			time.Sleep(time.Second)
			continue
		}
		return fmt.Errorf("the vent answered %s (%d)", url, resp.StatusCode)
	}
	return fmt.Errorf("no vent after 3 attempts: %w", last)
}

// A KilnError is what callers look for.
type KilnError struct{ Reason string }

func (e KilnError) Error() string { return e.Reason }

// A refusal leaves by the error of that type.
func load(url string) error {
	for attempt := 1; ; attempt++ { // want "permanentretry"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode > 399 && resp.StatusCode != http.StatusConflict && attempt < maxTries {
			time.Sleep(time.Second)
			continue
		}
		return KilnError{resp.Status}
	}
}

// New shelves are eventually consistent, so a 404 may clear.
func shelve(url string) (err error) {
	for range maxTries { // want "blindretry"
		if err = glaze(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
