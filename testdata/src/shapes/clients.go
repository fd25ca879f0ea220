package shapes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	retry "github.com/avast/retry-go/v4"
	"github.com/cenkalti/backoff/v4"
	"github.com/go-resty/resty/v2"
)

var Shop *resty.Client

func ConnectShop() { Shop = resty.New().SetRetryCount(3) }

// One function sets the package's client.
func OrderFromShop(order string) (*resty.Response, error) {
	return Shop.R().SetBody(order).Post("https://shop.example.com/orders") // want "unkeyedwrite"
}

type Till struct{ Client *resty.Client }

func (t *Till) Open() { t.Client = resty.New().SetRetryCount(3) }

// One method sets the field.
func (t *Till) Order(order string) (*resty.Response, error) {
	return t.Client.R().SetBody(order).Post("https://shop.example.com/orders") // want "unkeyedwrite"
}

type Kiosk struct{ client *resty.Client }

func (k *Kiosk) Open()                   { k.client = resty.New().SetRetryCount(3) }
func (k *Kiosk) Use(other *resty.Client) { k.client = other }

// Two do, so the client is not known.
func (k *Kiosk) Order(order string) (*resty.Response, error) {
	return k.client.R().SetBody(order).Post("https://shop.example.com/orders")
}

func rate(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var answer struct{ Problem string }
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		return err
	}
	if answer.Problem != "" {
		return errors.New(answer.Problem)
	}
	return nil
}

// That a failed response's body may pass for a success tells no errors apart.
func ReadsOnlyTheBody(url string) (err error) {
	for attempt := range 3 { // want "blindretry"
		if err = rate(url); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Installer struct{ run func() error }

// Nothing in sight marks an error as unrecoverable.
func (i *Installer) Install() error {
	return retry.Do(func() error { return i.run() }, retry.Attempts(3)) // want "blindretry"
}

type Records interface {
	Header(ctx context.Context, r io.Reader) error
	Fields(ctx context.Context, r io.Reader) error
}

// One attempt reads its own reader twice.
func ReadsOn(ctx context.Context, records Records, data []byte) (err error) {
	for attempt := range 3 {
		r := bytes.NewReader(data)
		if err = records.Header(ctx, r); err == nil {
			err = records.Fields(ctx, r)
		}
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Feed struct {
	pace  *backoff.ExponentialBackOff
	store Store
}

// A backoff that is held in a field counts its steps like one that is made here.
func (f *Feed) Fetch(ctx context.Context) error {
	for {
		_, err := f.store.Load(ctx, "feed")
		if !os.IsTimeout(err) {
			f.pace.Reset()
			return err
		}
		pause := f.pace.NextBackOff()
		if pause == backoff.Stop || f.pace.MaxInterval == 0 {
			return err
		}
		time.Sleep(pause)
	}
}

// Nothing says that this POST creates anything.
func Weather(city string) (*resty.Response, error) {
	return Shop.R().SetBody(city).Post("https://shop.example.com/api")
}

func Complain(text string) (*resty.Response, error) {
	return Shop.R().SetBody(text).Post("https://shop.example.com/complaints") // want "unkeyedwrite"
}

type Replay struct {
	source, current io.Reader
	seen            bytes.Buffer
}

func (r *Replay) Read(p []byte) (int, error) { return r.current.Read(p) }
func (r *Replay) Reset()                     { r.current = io.MultiReader(&r.seen, r.source) }

// A reader of the user's own is reset, though it holds its source twice.
func Replays(ctx context.Context, records Records, source io.Reader) (err error) {
	body := &Replay{source: source, current: source}
	for attempt := range 3 {
		body.Reset()
		if err = records.Fields(ctx, body); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A hook gives the request its key.
func KeyedByHook(order, key string) (*resty.Response, error) {
	client := resty.New().SetRetryCount(3).OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
		r.SetHeader("Idempotency-Key", key)
		return nil
	})
	return client.R().SetBody(order).Post("https://shop.example.com/orders")
}

// The condition has the response in hand.
func LimitedRates(url string) (*resty.Response, error) {
	client := resty.New().SetRetryCount(3).AddRetryCondition(func(r *resty.Response, _ error) bool {
		return r != nil && r.StatusCode() == http.StatusTooManyRequests
	})
	return client.R().Get(url) // want "retryafter"
}
