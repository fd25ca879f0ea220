package deadretry

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	avast "github.com/avast/retry-go"
	"github.com/sethvargo/go-retry"
	"k8s.io/apimachinery/pkg/util/wait"

	"example.com/src/depot"
)

func Zero(ctx context.Context, url string) error {
	return avast.Do(func() error { return depot.Touch(ctx, url) }, avast.RetryIf(depot.Transient), avast.Attempts(0)) // want "deadretry: never runs"
}

func Three(ctx context.Context, url string) error {
	return avast.Do(func() error { return depot.Touch(ctx, url) }, avast.RetryIf(depot.Transient), avast.Attempts(3))
}

func Unmarked(ctx context.Context, url string) error {
	return retry.Do(ctx, retry.WithMaxRetries(3, retry.NewExponential(time.Second)), func(ctx context.Context) error { // want "deadretry: marked errors only"
		if err := depot.Touch(ctx, url); err != nil {
			return fmt.Errorf("touch: %w", err)
		}
		return nil
	})
}

// Bringing this retry to life would place the order twice, so there is no fix.
func UnmarkedWrite(ctx context.Context, order string) error {
	return retry.Do(ctx, retry.WithMaxRetries(3, retry.NewExponential(time.Second)), func(context.Context) error { // want "deadretry"
		resp, err := http.Post("https://depot.example/orders", "text/plain", strings.NewReader(order))
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

func Condition(ctx context.Context, url string) error {
	return wait.ExponentialBackoff(wait.Backoff{Steps: 4, Duration: time.Second, Factor: 2}, func() (bool, error) { // want "deadretry: a returned error ends the backoff"
		if err := depot.Touch(ctx, url); err != nil {
			return false, err
		}
		return true, nil
	})
}

func NoContinue(ctx context.Context, url string) (err error) {
	for attempt := 0; attempt < 3; attempt++ { // want "deadretry: every failure leaves"
		if err = depot.Touch(ctx, url); err == nil {
			break
		}
		if depot.Transient(err) {
			log.Printf("retrying: %v", err)
			time.Sleep(time.Second)
		}
		return err
	}
	return err
}

func NoBreak(ctx context.Context, url string) (body []byte, err error) {
	for attempt := 0; attempt < 3; attempt++ { // want "deadretry: success does not leave"
		body, err = depot.Get(ctx, url)
		if depot.Transient(err) {
			time.Sleep(time.Second)
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	return body, err
}

// It warms three replicas, and is no retry.
func Replicas(ctx context.Context, url string) error {
	for replica := range 3 {
		if err := depot.Touch(ctx, fmt.Sprint(url, replica)); err != nil {
			return err
		}
	}
	return nil
}
