package libraries

import (
	"context"
	"io"
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

const charges = "https://pay.example.com/v1/charges"

func RetryablePost(body []byte) (*http.Response, error) {
	return retryablehttp.NewClient().Post(charges, "application/json", body) // want "unkeyedwrite"
}

func RetryablePostBehindStandardClient(body io.Reader) (*http.Response, error) {
	return retryablehttp.NewClient().StandardClient().Post(charges, "application/json", body) // want "unkeyedwrite"
}

func RetryablePostOnce(body []byte) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.RetryMax = 0
	return client.Post(charges, "application/json", body)
}

func RetryablePostWithKey(key string, body io.Reader) (*http.Response, error) {
	req, err := retryablehttp.NewRequest(http.MethodPost, charges, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Idempotency-Key", key)
	return retryablehttp.NewClient().Do(req)
}

func RetryableBlindPolicy() (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.CheckRetry = func(_ context.Context, resp *http.Response, err error) (bool, error) {
		return err != nil || resp.StatusCode != http.StatusOK, nil
	}
	return client.Get(charges) // want "blindretry"
}

func RetryableOwnPolicy() (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.CheckRetry = func(ctx context.Context, resp *http.Response, err error) (bool, error) {
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	return client.Get(charges)
}
