package dependence

import (
	"encoding"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// nextDelay returns 0 when it is time to stop.
func nextDelay(header http.Header, attempt int) time.Duration {
	if attempt == 2 {
		return 0
	}
	seconds, _ := strconv.Atoi(header.Get("X-Queue-Length"))
	if asked := time.Duration(seconds) * time.Second; asked > 0 {
		return asked
	}
	return time.Second << attempt
}

func stopsOnNoDelay(address string) error {
	for attempt := 0; ; attempt++ { // want "permanentretry"
		resp, err := http.Get(address)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode < http.StatusMultipleChoices {
			return nil
		}
		delay := nextDelay(resp.Header, attempt)
		if delay <= 0 || resp.StatusCode == http.StatusNotImplemented {
			return fmt.Errorf("the answer is %s", resp.Status)
		}
		time.Sleep(delay)
	}
}

var (
	errInvalidQuery = errors.New("invalid query")
	errSwitchedOff  = errors.New("switched off")
)

func askAndExplain(address string, problem encoding.TextUnmarshaler) error {
	resp, err := http.Get(address)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	switch resp.StatusCode {
	case http.StatusBadRequest:
		_ = problem.UnmarshalText(text)
		return errInvalidQuery
	case http.StatusGone:
		return errSwitchedOff
	}
	return nil
}

// To read why the request has failed is not to repair it.
func readsTheProblem(address string, problem encoding.TextUnmarshaler) (err error) {
	for attempt := range 3 { // want "permanentretry"
		if err = askAndExplain(address, problem); err == nil || errors.Is(err, errSwitchedOff) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func obeysAfter503Only(address string) error {
	for attempt := range 4 { // want "retryafter"
		resp, err := http.Get(address)
		if err != nil {
			return err
		}
		resp.Body.Close()
		delay := time.Second << attempt
		switch resp.StatusCode {
		case http.StatusTooManyRequests:
		case http.StatusServiceUnavailable:
			if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
				delay = time.Duration(seconds) * time.Second
			}
		default:
			return nil
		}
		time.Sleep(delay)
		if attempt == 3 {
			return errors.New(resp.Status)
		}
	}
	return nil
}

type meter struct{ lastAddress string }

// What every attempt does, whatever its outcome, repairs nothing.
func (m *meter) keepsBooks(address string, problem encoding.TextUnmarshaler) (err error) {
	for attempt := range 3 { // want "permanentretry"
		err = askAndExplain(address, problem)
		m.lastAddress = address
		if err == nil || errors.Is(err, errSwitchedOff) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
