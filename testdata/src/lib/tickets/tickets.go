// Package tickets is the client of a box office. It does not retry.
package tickets

import (
	"context"
	"net/http"
	"strings"

	"example.com/src/lib/web"
)

// A RequestOption changes a request before it is sent.
type RequestOption func(*http.Request)

type Client struct{ URL string }

type keyInContext struct{}

// WithIdempotencyKey returns a context whose gift card purchase carries the key.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, keyInContext{}, key)
}

func (c *Client) BuySeat(seat string, options ...RequestOption) error {
	req, err := http.NewRequest(http.MethodPost, c.URL+"/purchases", strings.NewReader(seat))
	if err != nil {
		return err
	}
	for _, option := range options {
		option(req)
	}
	return web.Send(req)
}

func (c *Client) BuyGiftCard(ctx context.Context, amount string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/giftcards", strings.NewReader(amount))
	if err != nil {
		return err
	}
	if key, ok := ctx.Value(keyInContext{}).(string); ok {
		req.Header.Set("Idempotency-Key", key)
	}
	return web.Send(req)
}
