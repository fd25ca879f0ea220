// Package client holds keys that a client's hook or transport adds to each request.
package client

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"

	"example.com/src/lib/web"
)

const charges = "https://till.example/charges"

func inHook() error {
	c := resty.New().SetRetryCount(3).OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
		r.SetHeader("Idempotency-Key", rand.Text())
		return nil
	})
	_, err := c.R().Post(charges) // want "freshkey"
	return err
}

func inHookOnce() error {
	c := resty.New().SetRetryCount(3).OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
		if r.Header.Get("Idempotency-Key") == "" {
			r.SetHeader("Idempotency-Key", rand.Text())
		}
		return nil
	})
	_, err := c.R().Post(charges)
	return err
}

func inLogHook() (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RequestLogHook = func(_ retryablehttp.Logger, r *http.Request, _ int) { r.Header.Set("Idempotency-Key", rand.Text()) }
	req, _ := retryablehttp.NewRequest(http.MethodPost, charges, nil)
	return c.Do(req) // want "freshkey"
}

type stamping struct{ next http.RoundTripper }

func (s stamping) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Header.Get("Idempotency-Key") == "" {
		r.Header.Set("Idempotency-Key", rand.Text())
	}
	return s.next.RoundTrip(r)
}

func belowClient(order string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.HTTPClient.Transport = stamping{http.DefaultTransport}
	return c.Post(charges, "text/plain", strings.NewReader(order)) // want "freshkey"
}

func belowClientWithKey(order string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.HTTPClient = &http.Client{Transport: stamping{http.DefaultTransport}}
	req, _ := retryablehttp.NewRequest(http.MethodPost, charges, strings.NewReader(order))
	req.Header.Set("Idempotency-Key", order)
	return c.Do(req)
}

func belowLoop(order string) (resp *http.Response, err error) {
	c := &http.Client{Transport: stamping{http.DefaultTransport}}
	for range 3 { // want "freshkey"
		if resp, err = c.Post(charges, "text/plain", strings.NewReader(order)); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func aboveClient(order string) (*http.Response, error) {
	c := &http.Client{Transport: stamping{&retryablehttp.RoundTripper{Client: retryablehttp.NewClient()}}}
	return c.Post(charges, "text/plain", strings.NewReader(order))
}
