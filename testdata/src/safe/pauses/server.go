package pauses

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Its pauses last for minutes, and so may the server's.
func tide(url string) error {
	for attempt := 1; ; attempt++ { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode != http.StatusTooManyRequests || attempt == 8 {
			return errors.New(resp.Status)
		}
		retryAfter := time.Second << attempt
		time.Sleep(retryAfter)
	}
}

// How long it is willing to wait is not known.
func current(url string, attempts int) error {
	for attempt := 1; ; attempt++ { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode != http.StatusTooManyRequests || attempt >= attempts {
			return errors.New(resp.Status)
		}
		time.Sleep(time.Second << attempt)
	}
}

type slowDown struct{ seconds int }

func (slowDown) Error() string { return "slow down" }

func refusal(resp *http.Response) error {
	switch resp.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusTooManyRequests:
		seconds, _ := strconv.ParseFloat(resp.Header.Get("Retry-After"), 64)
		return slowDown{int(seconds)}
	}
	return errors.New(resp.Status)
}

// The server may ask for no pause at all.
func ask(req *http.Request, left int) error {
	for { // want "hotretry: no pause after HTTP 503"
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		failure := refusal(resp)
		resp.Body.Close()
		if left--; failure == nil || left <= 0 {
			return failure
		}
		if slow, ok := failure.(slowDown); ok {
			wait := time.Duration(slow.seconds) * time.Second
			time.Sleep(wait)
			continue
		}
		if resp.StatusCode == http.StatusServiceUnavailable {
			continue
		}
		return failure
	}
}

func depth(url string) error {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	return ask(req, 5)
}
