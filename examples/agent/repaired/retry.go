package repaired

import (
	"context"
	"time"

	"example.com/examples/agent/kit"
)

const (
	maxAttempts = 4
	maxRetries  = 5 // in one conversation
)

// A retryBudget is shared by all the tool calls of one conversation.
type retryBudget struct{ left int }

func (b *retryBudget) take() bool {
	b.left--
	return b.left >= 0
}

// fetch asks the shop, and retries as the policy says.
func fetch(ctx context.Context, budget *retryBudget, get func(context.Context, string) (string, error), id string) (string, error) {
	for attempt := 0; ; attempt++ {
		result, err := get(ctx, id)
		if code := kit.Code(err); code != kit.NetworkTimeout && code != kit.RateLimited {
			return result, err
		}
		if attempt == maxAttempts-1 || !budget.take() {
			kit.QueueForReview(ctx, id, err)
			return "", err
		}
		if err := kit.Sleep(ctx, time.Second<<attempt); err != nil {
			return "", err
		}
	}
}
