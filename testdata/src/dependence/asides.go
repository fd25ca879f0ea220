package dependence

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

type Jar interface {
	Parse(raw string) ([]*http.Cookie, error)
}

var visits int

func SetVisits(n int) { visits = n }

func visitHarbour(jar Jar, raw, url string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	cookies, _ := jar.Parse(raw)
	if len(cookies) > 0 {
		req.AddCookie(cookies[0])
	} else {
		req.Header.Set("Cookie", raw)
	}
	for attempt := 1; ; attempt++ { // want "blindretry"
		resp, err := http.DefaultClient.Do(req)
		if err == nil && resp.StatusCode < http.StatusBadRequest {
			return resp, nil
		}
		if err == nil {
			resp.Body.Close()
			err = fmt.Errorf("the harbour answers with %d", resp.StatusCode)
		}
		if attempt >= visits {
			return nil, err
		}
		time.Sleep(time.Second << attempt)
	}
}

// A failed request ends the loop. That a step on the side can fail makes no retry of it.
func collectPass(jar Jar, raw, url string) error {
	for attempt := 0; attempt < 5; attempt++ {
		resp, err := visitHarbour(jar, raw, url)
		if err != nil {
			return err
		}
		pass := ""
		for _, cookie := range resp.Cookies() {
			pass += cookie.String()
		}
		resp.Body.Close()
		if pass != "" {
			return nil
		}
	}
	return nil
}

type Customs struct{ signInURL, apiURL string }

func NewCustoms(business bool) *Customs {
	c := &Customs{}
	if business {
		c.signInURL, c.apiURL = "https://customs.example/business/token", "https://customs.example/business"
	} else {
		c.signInURL, c.apiURL = "https://customs.example/token", "https://customs.example"
	}
	return c
}

func (c *Customs) call(url string) error {
	for attempt := range 4 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		switch {
		case resp.StatusCode == http.StatusServiceUnavailable:
			time.Sleep(time.Second << attempt)
		case resp.StatusCode != http.StatusUnauthorized:
			return nil
		case url == c.signInURL:
			return errors.New("the sign-in was refused")
		default:
			if err := c.signIn(); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("customs kept answering with 503 or 401")
}

func (c *Customs) signIn() error { return c.call(c.signInURL) }

// The recursion ends at its second pass, whatever the first one asks for.
func declare() error {
	c := NewCustoms(true)
	return c.call(c.apiURL + "/declarations")
}
