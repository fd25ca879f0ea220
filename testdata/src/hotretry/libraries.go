package hotretry

import (
	"context"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/cenkalti/backoff/v4"
	goretry "github.com/sethvargo/go-retry"

	"example.com/src/lib/web"
)

func permanentUnlessTemporary(err error) error {
	if err != nil && !web.Temporary(err) {
		return backoff.Permanent(err)
	}
	return err
}

func trams(ctx context.Context, url string) error {
	get := func() error { return permanentUnlessTemporary(web.Get(ctx, url)) }
	return backoff.Retry(get, backoff.WithMaxRetries(&backoff.ZeroBackOff{}, 5)) // want "hotretry: no pause"
}

func buses(ctx context.Context, url string) error {
	get := func() error { return permanentUnlessTemporary(web.Get(ctx, url)) }
	return backoff.Retry(get, backoff.WithMaxRetries(backoff.NewConstantBackOff(time.Second), 5))
}

func ferries(ctx context.Context, url string) error {
	return retry.Do( // want "hotretry: no pause"
		func() error { return web.Get(ctx, url) },
		retry.RetryIf(web.Temporary),
		retry.DelayType(retry.FixedDelay),
		retry.Delay(0),
	)
}

type policy struct {
	attempts int
	delay    time.Duration
}

func (p policy) run(op func() error) (err error) {
	for range p.attempts {
		if err = op(); !web.Temporary(err) {
			break
		}
		time.Sleep(p.delay)
	}
	return err
}

func taxis(ctx context.Context, url string) error {
	return policy{attempts: 5}.run(func() error { return web.Get(ctx, url) }) // want "hotretry: no pause"
}

func bikes(ctx context.Context, url string) error {
	return policy{attempts: 5, delay: time.Second}.run(func() error { return web.Get(ctx, url) })
}

func repeat(n int, d time.Duration, op func() error) error { return policy{n, d}.run(op) }

func scooters(ctx context.Context, url string) error {
	return repeat(5, 0, func() error { return web.Get(ctx, url) }) // want "hotretry: no pause"
}

func shuttles(ctx context.Context, url string) error {
	return goretry.Do(ctx, goretry.WithMaxRetries(5, goretry.NewConstant(100)), func(ctx context.Context) error { // want "hotretry: give the pause a unit"
		err := web.Get(ctx, url)
		if web.Temporary(err) {
			return goretry.RetryableError(err)
		}
		return err
	})
}
