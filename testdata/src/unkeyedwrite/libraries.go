package unkeyedwrite

import (
	"context"
	"net/http"
	"os"
	"strings"

	"github.com/avast/retry-go/v4"
	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"

	"example.com/src/lib/web"
)

func orderFlowers(ctx context.Context, bouquet string) error {
	return retry.Do(func() error { // want "unkeyedwrite: POST .*/orders"
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://flowers.example/orders", strings.NewReader(bouquet))
		if err != nil {
			return err
		}
		return web.Send(req)
	}, retry.RetryIf(web.Temporary))
}

func orderCake(cake []byte) (*http.Response, error) {
	req, err := retryablehttp.NewRequest(http.MethodPost, "https://bakery.example/orders", cake)
	if err != nil {
		return nil, err
	}
	return retryablehttp.NewClient().Do(req) // want "unkeyedwrite: POST .*/orders"
}

func orderBread(loaf []byte) (*http.Response, error) {
	return retryablehttp.NewClient().Post("https://bakery.example/orders", "text/plain", loaf) // want "unkeyedwrite: POST .*/orders"
}

func listBread() (*http.Response, error) {
	return retryablehttp.NewClient().Get("https://bakery.example/orders")
}

func orderWine(bottle string) (*resty.Response, error) {
	client := resty.New().SetRetryCount(2).AddRetryCondition(func(_ *resty.Response, err error) bool { return os.IsTimeout(err) })
	return client.R().SetBody(bottle).Post("https://cellar.example/orders") // want "unkeyedwrite: POST .*/orders"
}

func orderWater(bottle string) (*resty.Response, error) {
	return resty.New().R().SetBody(bottle).Post("https://cellar.example/orders")
}

// Neither a word that only ends in s nor a name that only speaks of HTTP says that something is made.
func unpack(archive []byte) (*http.Response, error) {
	return retryablehttp.NewClient().Post("https://files.example/decompress", "application/zip", archive)
}

func sendRequest(body []byte) (*http.Response, error) {
	return retryablehttp.NewClient().Post("https://files.example/", "application/json", body)
}
