package libraries

import (
	"context"
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

type repeatableKey struct{}

func onlyIfRepeatable(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if repeatable, _ := ctx.Value(repeatableKey{}).(bool); !repeatable {
		return false, err
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}

// The policy is given the request's context, with its values.
func PostMarkedAsNotRepeatable(ctx context.Context, url string) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.CheckRetry = onlyIfRepeatable
	req, err := retryablehttp.NewRequestWithContext(context.WithValue(ctx, repeatableKey{}, false), http.MethodPost, url+"/orders", nil)
	if err != nil {
		return nil, err
	}
	return client.Do(req)
}

func PostMarkedAsRepeatable(ctx context.Context, url string) (*http.Response, error) {
	client := retryablehttp.NewClient()
	client.CheckRetry = onlyIfRepeatable
	req, err := retryablehttp.NewRequestWithContext(context.WithValue(ctx, repeatableKey{}, true), http.MethodPost, url+"/orders", nil)
	if err != nil {
		return nil, err
	}
	return client.Do(req) // want "unkeyedwrite"
}
