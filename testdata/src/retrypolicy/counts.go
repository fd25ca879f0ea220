package retrypolicy

import (
	"net/http"
	"time"
)

const (
	maxRetries = 9
	shared     = 10
)

var Limit = shared

func literal(url string) (resp *http.Response, err error) {
	for range 10 { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func fromOne(url string) (resp *http.Response, err error) {
	for attempt := 1; attempt <= 10; attempt++ { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func constant(url string) (resp *http.Response, err error) {
	for retries := 0; retries <= maxRetries; retries++ { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func constantUsedTwice(url string) (resp *http.Response, err error) {
	const attempts = 10
	for attempt := range attempts { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil || attempt == attempts-1 {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func countWrittenTwice(url string) (resp *http.Response, err error) {
	for attempt := range 10 { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil || attempt == 9 {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func constantUsedElsewhere(url string) (resp *http.Response, err error) {
	for range shared { // want "retrypolicy: attempted 10 times"
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func noPause(url string) (resp *http.Response, err error) {
	for range 3 { // want "retrypolicy: no pause"
		if resp, err = http.Get(url); err == nil {
			break
		}
	}
	return resp, err
}
