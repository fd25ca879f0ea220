// Package clients hands retrying clients on, in ways that do not show at the call.
package clients

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"
)

type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// api is shared by a service that retries and one that does not.
type api struct{ doer Doer }

func (a *api) send(ctx context.Context, method, path string) error {
	req, err := http.NewRequestWithContext(ctx, method, "https://ferry.example"+path, nil)
	if err != nil {
		return err
	}
	resp, err := a.doer.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

type Cabins struct{ api *api }

func NewCabins() *Cabins { return &Cabins{&api{retryablehttp.NewClient().StandardClient()}} }

func (c *Cabins) Book(ctx context.Context) error {
	return c.api.send(ctx, http.MethodPost, "/orders") // want "unkeyedwrite: POST /orders"
}

func (c *Cabins) List(ctx context.Context) error { return c.api.send(ctx, http.MethodGet, "/cabins") }

type Meals struct{ api *api }

func NewMeals() *Meals { return &Meals{&api{&http.Client{}}} }

func (m *Meals) Book(ctx context.Context) error { return m.api.send(ctx, http.MethodPost, "/orders") }

type Deck struct{ client *resty.Client }

func NewDeck() Deck { return Deck{resty.New().SetRetryCount(2)} }

func (d Deck) Book() error {
	_, err := d.client.R().Post("/orders") // want "unkeyedwrite: POST /orders"
	return err
}

func Converted(order string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodPost, "https://ferry.example/orders", strings.NewReader(order))
	if err != nil {
		return nil, err
	}
	converted, err := retryablehttp.FromRequest(req)
	if err != nil {
		return nil, err
	}
	return retryablehttp.NewClient().Do(converted) // want "unkeyedwrite: POST /orders"
}

func book(ctx context.Context, client *http.Client) error {
	return (&api{client}).send(ctx, http.MethodPost, "/orders")
}

func Passed(ctx context.Context) error {
	return book(ctx, retryablehttp.NewClient().StandardClient()) // want "unkeyedwrite: POST /orders"
}

func PassedPlain(ctx context.Context) error { return book(ctx, &http.Client{}) }
