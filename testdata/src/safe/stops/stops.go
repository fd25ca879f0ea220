// Package stops holds retries that must be left by their own way out.
package stops

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/smtp"
	"time"
)

type ScaleError struct{ Cause error }

func (e *ScaleError) Error() string { return "scale: " + e.Cause.Error() }

// The error is made, kept and logged well after the status is known.
func tare(url string) error {
	var last error
	for n := range 5 { // want "blindretry"
		resp, err := http.Get(url)
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
			err = fmt.Errorf("answered %s", resp.Status)
		}
		last = err
		log.Print(err)
		if n < 4 {
			time.Sleep(time.Second << n)
		}
	}
	return &ScaleError{last}
}

// Only a failure of the transport is kept, so a plain break would report an earlier one.
func gross(url string) error {
	last := errors.New("never answered well")
	for n := range 5 { // want "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			last = err
			time.Sleep(time.Second << n)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		time.Sleep(time.Second << n)
	}
	return &ScaleError{last}
}

type Scale struct {
	url  string
	sign func() string
}

func (s *Scale) renew(status int) {
	if status == http.StatusUnauthorized {
		s.url = s.sign()
	}
}

// A 401 is repaired in another function.
func (s *Scale) net() (err error) {
	for n := range 5 { // want "blindretry"
		var resp *http.Response
		if resp, err = http.Get(s.url); err == nil {
			resp.Body.Close()
			if resp.StatusCode < 400 {
				return nil
			}
			s.renew(resp.StatusCode)
			err = errors.New(resp.Status)
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// What follows the loop must happen for a refusal too.
func record(url string, shelve func(string) error) error {
	for n := range 5 { // want "blindretry"
		err := read(url)
		if err == nil {
			return nil
		}
		log.Print(err)
		time.Sleep(time.Second << n)
	}
	return shelve(url)
}

// A break would pass for a success, as the count has not run out.
func calibrate(url string) (err error) {
	n := 0
	for ; n < 5; n++ { // want "blindretry"
		if err = read(url); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	if n == 5 {
		return err
	}
	return nil
}

// In SMTP it is 5xx that will not change.
func address(c *smtp.Client, to string) (err error) {
	for n := range 5 { // want "blindretry"
		if err = c.Rcpt(to); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
