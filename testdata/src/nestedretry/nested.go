package nestedretry

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"example.com/src/depot"
)

func get(ctx context.Context, url string, attempts int) ([]byte, error) {
	for n := 1; ; n++ {
		body, err := depot.Get(ctx, url)
		if n >= attempts || !depot.Transient(err) {
			return body, err
		}
		time.Sleep(time.Second)
	}
}

func Direct(ctx context.Context, url string) (body []byte, err error) {
	for range 3 { // want "nestedretry: 3 × 4 attempts make 12"
		if body, err = get(ctx, url, 4); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Minute)
	}
	return body, err
}

func InnerOff(ctx context.Context, url string) (body []byte, err error) {
	for range 3 {
		if body, err = get(ctx, url, 1); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Minute)
	}
	return body, err
}

func Inventory(ctx context.Context, base string) ([]byte, error) {
	return get(ctx, base+"/inventory", 5)
}

// Other callers of Inventory rely on its retry, so there is no fix.
func Deep(ctx context.Context, base string) (body []byte, err error) {
	for range 3 { // want "nestedretry: Inventory → get"
		if body, err = Inventory(ctx, base); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Minute)
	}
	return body, err
}

func Client(url string) (*http.Response, error) {
	client := retryablehttp.NewClient()
	for attempt := 1; ; attempt++ { // want "nestedretry"
		resp, err := client.Get(url)
		if attempt == 3 || err == nil && resp.StatusCode < 500 {
			return resp, err
		}
		if err == nil {
			resp.Body.Close()
		}
		time.Sleep(time.Minute)
	}
}

func prices(ctx context.Context, base string) ([]byte, error) {
	return get(ctx, base+"/prices", 5)
}

// Nothing else calls prices.
func DeepAlone(ctx context.Context, base string) (body []byte, err error) {
	for range 3 { // want "nestedretry"
		if body, err = prices(ctx, base); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Minute)
	}
	return body, err
}

func UnderOneDeadline(ctx context.Context, url string) (body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for range 3 {
		if body, err = get(ctx, url, 4); !depot.Transient(err) || ctx.Err() != nil {
			break
		}
		time.Sleep(time.Second)
	}
	return body, err
}
