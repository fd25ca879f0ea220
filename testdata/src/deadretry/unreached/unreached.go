// Package unreached holds loops whose way to the next attempt no failure takes.
package unreached

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

func askTwiceOver(url string) error {
	for attempt := range 3 { // want "deadretry"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return fmt.Errorf("status %d", resp.StatusCode)
		}
		if resp.StatusCode != http.StatusServiceUnavailable {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errors.New("the server stays unavailable")
}

type StatusError struct{ Code int }

func (e *StatusError) Error() string { return http.StatusText(e.Code) }

func isBusy(err error) bool {
	var status *StatusError
	return errors.As(err, &status) && status.Code >= http.StatusInternalServerError
}

func ask(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	return nil
}

func askForAnotherType(url string) (err error) {
	for attempt := range 3 { // want "deadretry"
		if err = ask(url); !isBusy(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Desk interface{ Ask(url string) error }

// What cannot be seen may return that type.
func askDesk(d Desk, url string) (err error) {
	for attempt := range 3 {
		if err = d.Ask(url); !isBusy(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// It is for a status that is no error.
func askUntilMoved(url string) error {
	for range 3 {
		resp, err := http.Head(url)
		if err != nil || resp.StatusCode == http.StatusOK {
			return err
		}
		if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode != http.StatusSeeOther {
			return fmt.Errorf("status %d", resp.StatusCode)
		}
		time.Sleep(time.Second)
	}
	return errors.New("it is still elsewhere")
}
