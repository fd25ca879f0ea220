package settings

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"
	resty3 "resty.dev/v3"
)

func bufferedByRequest(url string, radar io.Reader) error {
	_, err := resty.New().SetRetryCount(2).R().SetContentLength(true).SetBody(radar).Put(url)
	return err
}

func resetsOnlyParts(url string, radar []byte) error {
	c := resty.New().SetRetryCount(2).SetRetryResetReaders(true)
	_, err := c.R().SetBody(bytes.NewReader(radar)).Put(url) // want "spentbody: consumed"
	return err
}

func partIsReset(url, radar string) error {
	c := resty.New().SetRetryCount(2).SetRetryResetReaders(true)
	_, err := c.R().SetMultipartField("radar", "radar.txt", "text/plain", strings.NewReader(radar)).Put(url)
	return err
}

// The reader behind the interface may well seek.
func partMayBeReset(url string, radar io.Reader) error {
	c := resty.New().SetRetryCount(2).SetRetryResetReaders(true)
	_, err := c.R().SetFileReader("radar", "radar.txt", radar).Put(url)
	return err
}

func partIsNotReset(url, radar string) error {
	c := resty.New().SetRetryCount(2)
	_, err := c.R().SetMultipartField("radar", "radar.txt", "text/plain", strings.NewReader(radar)).Put(url) // want "spentbody: consumed"
	return err
}

func bufferIsRewoundByV3(url string, radar []byte) error {
	_, err := resty3.New().SetRetryCount(2).R().SetBody(bytes.NewBuffer(radar)).Put(url)
	return err
}

func streamIsNotRewoundByV3(url string, radar io.Reader) error {
	_, err := resty3.New().SetRetryCount(2).R().SetBody(radar).Put(url) // want "spentbody: consumed"
	return err
}

func everyErrorStatus(url string) error {
	_, err := resty.New().SetRetryCount(6).AddRetryAfterErrorCondition().R().Get(url) // want "permanentretry: HTTP 400"
	return err
}

func everyErrorStatusByHand(url string) error {
	failed := func(r *resty.Response, _ error) bool { return r.IsError() }
	_, err := resty.New().SetRetryCount(6).AddRetryCondition(failed).R().Get(url) // want "permanentretry: HTTP 400"
	return err
}

func postByFields(url string, order []byte) error {
	c := resty.New()
	c.RetryCount = 2
	_, err := c.R().SetBody(order).Post(url + "/orders") // want "unkeyedwrite: after a timeout"
	return err
}

func noWait(url string) error {
	_, err := resty.New().SetRetryCount(6).SetRetryWaitTime(0).R().Get(url) // want "hotretry: no pause"
	return err
}

func noWaitIsTheDefaultOfV3(url string) error {
	_, err := resty3.New().SetRetryCount(6).SetRetryWaitTime(0).R().Get(url)
	return err
}

func conditionBesideTheDefault(url string, order []byte) error {
	c := resty3.New().SetRetryCount(2).SetRetryAllowNonIdempotent(true)
	c.AddRetryConditions(resty3.RetryConditionStatusTooManyRequests)
	_, err := c.R().SetBody(order).Post(url + "/orders") // want "unkeyedwrite: after a timeout"
	return err
}

func conditionsAlone(url string, order []byte) error {
	c := resty3.New().SetRetryCount(2).SetRetryAllowNonIdempotent(true).SetRetryDefaultConditions(false)
	c.AddRetryConditions(resty3.RetryConditionStatusTooManyRequests, resty3.RetryConditionStatus5XX)
	_, err := c.R().SetBody(order).Post(url + "/orders") // want "unkeyedwrite: after HTTP 503"
	return err
}

func throttled(_ context.Context, resp *http.Response, err error) (bool, error) {
	return err == nil && resp.StatusCode == http.StatusTooManyRequests, err
}

func ownBackoff(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.CheckRetry = throttled
	c.Backoff = func(least, _ time.Duration, n int, _ *http.Response) time.Duration { return least << n }
	return c.Get(url) // want "retryafter: without reading Retry-After"
}

func ownBackoffDefers(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.CheckRetry = throttled
	c.Backoff = func(least, most time.Duration, n int, resp *http.Response) time.Duration {
		return retryablehttp.DefaultBackoff(least, most, n, resp) + time.Millisecond
	}
	return c.Get(url)
}
