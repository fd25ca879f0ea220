package settings

import (
	"context"
	"net/http"
	"time"

	"github.com/buildkite/roko"
	"github.com/cenkalti/backoff/v4"
	backoff5 "github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/go-retryablehttp"
	jpillora "github.com/jpillora/backoff"
	"github.com/sethvargo/go-retry"
	"k8s.io/apimachinery/pkg/util/wait"
)

func sorted(url string) error {
	err := forecast(url)
	if slow(err) {
		return err
	}
	return backoff.Permanent(err)
}

func capOfZero(url string) error {
	b := backoff.NewExponentialBackOff(backoff.WithMaxInterval(0))
	return backoff.Retry(func() error { return sorted(url) }, b) // want "hotretry: held to a cap of zero"
}

func factorOfAHalf(url string) error {
	b := backoff.NewExponentialBackOff(backoff.WithMultiplier(0.5))
	return backoff.Retry(func() error { return sorted(url) }, b) // want "hotretry: falls to nothing"
}

func factorOfAHalfThrice(url string) error {
	b := backoff.NewExponentialBackOff(backoff.WithMultiplier(0.5))
	return backoff.Retry(func() error { return sorted(url) }, backoff.WithMaxRetries(b, 3))
}

func jitterOfNothing(url string) error {
	b := backoff.NewExponentialBackOff(backoff.WithInitialInterval(0))
	return backoff.Retry(func() error { return sorted(url) }, b) // want "hotretry: no pause"
}

func sleepsForStop(url string) error {
	b := backoff.NewExponentialBackOff()
	for { // want "hotretry: Stop is taken for a pause" "unboundedretry: for ever"
		if err := forecast(url); !slow(err) {
			return err
		}
		time.Sleep(b.NextBackOff())
	}
}

func endsBeforeStop(url string) (err error) {
	b := backoff.NewExponentialBackOff()
	for range 4 {
		if err = forecast(url); !slow(err) {
			break
		}
		time.Sleep(b.NextBackOff())
	}
	return err
}

func awaitsStopOfV5(url string) error {
	b := backoff5.NewExponentialBackOff()
	for { // want "unboundedretry: for ever"
		err, d := forecast(url), b.NextBackOff()
		if !slow(err) || d == backoff5.Stop {
			return err
		}
		time.Sleep(d)
	}
}

func capOfZeroInV5(url string) (err error) {
	b := &backoff5.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2}
	for range 6 {
		if err = forecast(url); !slow(err) {
			break
		}
		time.Sleep(b.NextBackOff())
	}
	return err
}

func heldToItsMinimum(url string) (err error) {
	b := &jpillora.Backoff{Min: time.Second, Factor: 0.01}
	for range 9 {
		if err = forecast(url); !slow(err) {
			break
		}
		time.Sleep(b.Duration())
	}
	return err
}

func cappedAtZero(ctx context.Context, url string) error {
	b := retry.WithMaxRetries(5, retry.WithCappedDuration(0, retry.NewExponential(time.Second)))
	return retry.Do(ctx, b, func(context.Context) error { // want "hotretry: held to a cap of zero"
		err := forecast(url)
		if slow(err) {
			return retry.RetryableError(err)
		}
		return err
	})
}

func waitMaxOfZero(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryWaitMax = 0
	return c.Get(url) // want "hotretry: held to a cap of zero"
}

func linearHasNoCap(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryWaitMax, c.Backoff = 0, retryablehttp.LinearJitterBackoff
	return c.Get(url)
}

func jitterBetweenZeros(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryWaitMin, c.RetryWaitMax, c.Backoff = 0, 0, retryablehttp.LinearJitterBackoff
	return c.Get(url) // want "hotretry: no pause"
}

func forEverOutranksCount(url string) error {
	r := roko.NewRetrier(roko.TryForever(), roko.WithMaxAttempts(3), roko.WithStrategy(roko.Constant(time.Second)))
	return r.Do(func(r *roko.Retrier) error { // want "unboundedretry: for ever"
		err := forecast(url)
		if !slow(err) {
			r.Break()
		}
		return err
	})
}

func capEndsAtOnce(url string) (last error) {
	b := wait.Backoff{Duration: time.Minute, Factor: 3, Steps: 6, Cap: 2 * time.Minute}
	_ = wait.ExponentialBackoff(b, func() (bool, error) { // want "deadretry: would pass its cap"
		last = forecast(url)
		return !slow(last), nil
	})
	return last
}

func capEndsLater(url string) (last error) {
	b := wait.Backoff{Duration: time.Minute, Factor: 3, Steps: 6, Cap: 3 * time.Minute}
	_ = wait.ExponentialBackoff(b, func() (bool, error) {
		last = forecast(url)
		return !slow(last), nil
	})
	return last
}

func stepsByHand(url string) (err error) {
	b := wait.Backoff{Duration: time.Second, Factor: 2, Steps: 6}
	for b.Steps > 0 {
		if err = forecast(url); !slow(err) {
			break
		}
		time.Sleep(b.Step())
	}
	return err
}
