// Package dependence holds retries in which one step cannot be followed, or whose failure is no error.
package dependence

import (
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"crypto/rand"
)

type Ferry struct {
	Renew  func(context.Context) error
	client *http.Client
	Again  []int
	Table  map[int]bool
	Judge  func(*http.Response, error) bool
	Delay  func(*http.Response, error) time.Duration
	Worth  func(error) bool
}

func (f *Ferry) byList(url string) (resp *http.Response, err error) {
	for n := range 4 { // want "leakedresponse"
		if resp, err = f.client.Get(url); err != nil || !slices.Contains(f.Again, resp.StatusCode) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return resp, err
}

func (f *Ferry) byListClosed(url string) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = f.client.Get(url); err != nil || !slices.Contains(f.Again, resp.StatusCode) {
			break
		}
		resp.Body.Close()
		time.Sleep(time.Second << n)
	}
	return resp, err
}

func (f *Ferry) byTable(url string) (resp *http.Response, err error) {
	for range 4 { // want "leakedresponse" "hotretry"
		if resp, err = f.client.Get(url); err != nil || !f.Table[resp.StatusCode] {
			break
		}
	}
	return resp, err
}

func (f *Ferry) byPredicate(url string, cargo io.Reader) (resp *http.Response, err error) {
	for n := range 4 { // want "spentbody"
		req, _ := http.NewRequest(http.MethodPut, url, cargo)
		if resp, err = f.client.Do(req); !f.Judge(resp, err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return resp, err
}

func (f *Ferry) byDelay(url string) (*http.Response, error) {
	for { // want "freshkey"
		req, _ := http.NewRequest(http.MethodPost, url+"/charges", nil)
		req.Header.Set("Idempotency-Key", rand.Text())
		resp, err := f.client.Do(req)
		d := f.Delay(resp, err)
		if d < 0 {
			return resp, err
		}
		time.Sleep(d)
	}
}

type Dock interface {
	Moor(ctx context.Context, berth string) error
}

func (f *Ferry) endless(ctx context.Context, d Dock) error {
	for { // want "hotretry"
		if err := d.Moor(ctx, "a"); err == nil || !f.Worth(err) {
			return err
		}
	}
}

// A cursor that only a success moves is no broken counter.
func moorAll(ctx context.Context, d Dock, berths []string) error {
	for i := 0; i < len(berths); {
		if err := d.Moor(ctx, berths[i]); err == ErrFog {
			select {
			case <-ctx.Done():
				return err
			case <-time.After(time.Second):
			}
			continue
		} else if err != nil {
			return err
		}
		i++
	}
	return nil
}
