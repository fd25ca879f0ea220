package deadletter

import (
	"net/http"
	"time"
)

type Queue interface{ Add(url string, cause error) }

var review Queue

func park(url string, cause error) { review.Add(url, cause) }

func direct(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	review.Add(url, err)
	return err
}

func throughACall(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	park(url, err)
	return err
}

func returnsToACallerThatDoes(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func caller(url string) {
	if err := returnsToACallerThatDoes(url); err != nil {
		park(url, err)
	}
}

func never(url string) (err error) {
	for range 3 { // want `runs out of attempts without reaching the dead letter, .*; hand the last error to deadletter.Queue.Add`
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func callsBoth(url string) error {
	if err := never(url); err != nil {
		return err
	}
	return direct(url)
}

func again(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func helped(url string) {
	if err := again(func() error { _, err := http.Get(url); return err }); err != nil {
		park(url, err)
	}
}

func helpedAndNever(url string) error {
	return again(func() error { _, err := http.Get(url); return err }) // want `without reaching the dead letter`
}
