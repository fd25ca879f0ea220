// Package joins holds retries whose requests and clients are put together on more than one path.
package joins

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/hashicorp/go-retryablehttp"
)

func bookBerth(base string, form []byte) (err error) {
	for attempt := range 3 { // want "unkeyedwrite"
		var req *http.Request
		if form != nil {
			req, err = http.NewRequest(http.MethodPost, base+"/bookings", bytes.NewReader(form))
		} else {
			req, err = http.NewRequest(http.MethodPost, base+"/bookings", nil)
		}
		if err != nil {
			return err
		}
		req.Header.Set("Accept", "text/plain")
		if err = exchange(req); !isTimeout(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A key that only one of the two requests gets may be the one that counts.
func bookBerthWithKey(base, key string, form []byte) (err error) {
	for attempt := range 3 {
		var req *http.Request
		if form == nil {
			req, _ = http.NewRequest(http.MethodPost, base+"/bookings", nil)
		} else {
			req, _ = http.NewRequest(http.MethodPost, base+"/bookings", bytes.NewReader(form))
			req.Header.Set("Idempotency-Key", key)
		}
		if err = exchange(req); !isTimeout(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func exchange(req *http.Request) error {
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func isTimeout(err error) bool {
	late, ok := err.(*url.Error)
	return ok && late.Timeout()
}

type Harbour struct {
	base   *url.URL
	log    retryablehttp.Logger
	client *retryablehttp.Client
}

func (h *Harbour) setUp(retries int) {
	client := retryablehttp.NewClient()
	client.RetryMax = retries
	if h.log != nil {
		client.Logger = h.log
	}
	h.client = client
}

func (h *Harbour) request(ctx context.Context, method, path string) (*retryablehttp.Request, error) {
	rel, err := url.Parse(path)
	if err != nil {
		return nil, err
	}
	u := *h.base
	if strings.HasPrefix(rel.Path, u.Path) {
		u.Path = rel.Path
	} else {
		u.Path = "/v2" + rel.Path
	}
	return retryablehttp.NewRequestWithContext(ctx, method, u.String(), nil)
}

func (h *Harbour) Remark(ctx context.Context, ship string) error {
	req, err := h.request(ctx, http.MethodPost, "/ships/"+ship+"/remarks")
	if err != nil {
		return err
	}
	_, err = h.client.Do(req) // want "unkeyedwrite: .*/remarks"
	return err
}

func (h *Harbour) AddFilter(ctx context.Context) error {
	req, err := h.request(ctx, http.MethodPost, "/ships/search")
	if err != nil {
		return err
	}
	_, err = h.client.Do(req)
	return err
}

// What is not updated by the PUT is created by the POST.
func (h *Harbour) UpsertMooring(ctx context.Context, number string) error {
	if number != "" {
		req, _ := h.request(ctx, http.MethodPut, "/moorings/"+number)
		_, err := h.client.Do(req)
		return err
	}
	req, _ := h.request(ctx, http.MethodPost, "/moorings")
	_, err := h.client.Do(req) // want "unkeyedwrite"
	return err
}

func (h *Harbour) UpsertMoorings(ctx context.Context) error {
	req, _ := h.request(ctx, http.MethodPost, "/moorings")
	_, err := h.client.Do(req)
	return err
}

func bookBerthByLibrary(base string, form []byte) (err error) {
	var req *http.Request
	if form != nil {
		req, err = http.NewRequest(http.MethodPut, base, bytes.NewReader(form))
	} else {
		req, err = http.NewRequest(http.MethodPut, base, nil)
	}
	if err != nil {
		return err
	}
	return retry.Do(func() error { return exchange(req) }, retry.RetryIf(isTimeout)) // want "spentbody"
}

func askHarbour(req *http.Request, verbose bool) error {
	options := []retry.Option{retry.Attempts(4)}
	if verbose {
		options = append(options, retry.OnRetry(func(uint, error) {}))
	}
	return retry.Do(func() error { return exchange(req) }, options...) // want "blindretry: 4 attempts"
}
