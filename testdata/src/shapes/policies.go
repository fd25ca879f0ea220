package shapes

import (
	"context"
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

func newInsistentClient() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.CheckRetry = func(ctx context.Context, resp *http.Response, err error) (bool, error) {
		if resp != nil && resp.StatusCode == http.StatusNotFound {
			return true, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	return client
}

// One policy is one flaw, however many calls it serves.
func GetsJobs() (*http.Response, error) {
	return newInsistentClient().Get("https://jobs.example/jobs") // want "permanentretry"
}

func GetsBuilds() (*http.Response, error) {
	return newInsistentClient().Get("https://jobs.example/builds")
}
