// Package closes shows where a failed response is closed.
package closes

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"time"
)

var errBusy = errors.New("the mill is busy")

// One defer serves all returns.
func weigh(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode >= 500 {
		return errBusy
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("weigh: %s", resp.Status)
	}
	return nil
}

func weighAgain(url string) (err error) {
	for n := range 3 { // want "leakedresponse"
		if err = weigh(url); !errors.Is(err, errBusy) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// The response is closed before the pause, and before the ways of giving up. The error names the last status.
func grind(url string) (*http.Response, error) {
	for n := 1; ; n++ { // want "leakedresponse" "losterror"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusServiceUnavailable {
			return resp, err
		}
		if n == 3 {
			return nil, errBusy
		}
		seconds, err := strconv.Atoi(resp.Header.Get("X-Queue"))
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Duration(seconds+1) * time.Second)
	}
}

// The pause lies in a branch.
func sift(url string) error {
	delay := time.Second
	for range 3 { // want "leakedresponse"
		resp, err := http.Get(url)
		if os.IsTimeout(err) || err == nil && resp.StatusCode == http.StatusGatewayTimeout {
			fmt.Println("the sieve is slow:", err)
			time.Sleep(delay)
			delay *= 2
		} else {
			if err == nil {
				resp.Body.Close()
			}
			return err
		}
	}
	return errBusy
}

// Only a success is read after the loop.
func bag(url string, most int) (int64, error) {
	var resp *http.Response
	for n := 1; ; n++ { // want "leakedresponse" "losterror"
		var err error
		if resp, err = http.Get(url); err != nil {
			return 0, err
		}
		if resp.StatusCode < 500 {
			break
		}
		if n >= most {
			return 0, errBusy
		}
		time.Sleep(time.Second << n)
	}
	defer resp.Body.Close()
	return resp.ContentLength, nil
}

// Nothing comes between a call and the test of its error.
func load(url string) (*http.Response, error) {
	for range 3 { // want "leakedresponse" "losterror"
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusServiceUnavailable {
			return resp, err
		}
		wait, err := time.ParseDuration(resp.Header.Get("X-Queue"))
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Second + wait)
	}
	return nil, errBusy
}
