package broken

import (
	"context"
	"time"

	"example.com/examples/agent/kit"
)

// order retries a code that the policy forbids.
func (a *Agent) order(ctx context.Context, id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := a.Shop.GetOrder(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout && code != kit.RateLimited && code != kit.Unauthorized {
			return result, err
		}
		if attempt == 3 {
			kit.QueueForReview(ctx, id, err)
			return "", err
		}
		if err := kit.Sleep(ctx, time.Second<<attempt); err != nil {
			return "", err
		}
	}
}

// stock gives up on a code that the policy retries.
func (a *Agent) stock(ctx context.Context, id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := a.Shop.GetStock(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout {
			return result, err
		}
		if attempt == 3 {
			kit.QueueForReview(ctx, id, err)
			return "", err
		}
		if err := kit.Sleep(ctx, time.Second<<attempt); err != nil {
			return "", err
		}
	}
}

// invoice makes more attempts than the policy allows.
func (a *Agent) invoice(ctx context.Context, id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := a.Shop.GetInvoice(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout && code != kit.RateLimited {
			return result, err
		}
		if attempt == 5 {
			kit.QueueForReview(ctx, id, err)
			return "", err
		}
		if err := kit.Sleep(ctx, time.Second<<attempt); err != nil {
			return "", err
		}
	}
}

// parcel pauses less than the policy asks.
func (a *Agent) parcel(ctx context.Context, id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := a.Shop.GetParcel(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout && code != kit.RateLimited {
			return result, err
		}
		if attempt == 3 {
			kit.QueueForReview(ctx, id, err)
			return "", err
		}
		if err := kit.Sleep(ctx, 50*time.Millisecond); err != nil {
			return "", err
		}
	}
}

// price runs out of attempts without reaching the dead letter.
func (a *Agent) price(ctx context.Context, id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := a.Shop.GetPrice(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout && code != kit.RateLimited {
			return result, err
		}
		if attempt == 3 {
			return "", err
		}
		if err := kit.Sleep(ctx, time.Second<<attempt); err != nil {
			return "", err
		}
	}
}
