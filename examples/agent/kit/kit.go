// Package kit is what the two support agents are built on: a model, a shop, and their failures.
package kit

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"
)

// The codes with which the shop fails. retry-policy.json says what to do about each.
const (
	NetworkTimeout  = "network_timeout"
	RateLimited     = "rate_limit_exceeded"
	InvalidResponse = "invalid_response_format"
	Unauthorized    = "unauthorized"
	Rejected        = "business_validation_failed"
)

// An Error is a failure of the shop.
type Error struct{ Code, Detail string }

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// Code returns the code of a failure, or "" if it has none.
func Code(err error) string {
	var failure *Error
	if errors.As(err, &failure) {
		return failure.Code
	}
	return ""
}

// Shop is the service behind the agent's tools.
type Shop interface {
	GetOrder(ctx context.Context, id string) (string, error)
	GetStock(ctx context.Context, sku string) (string, error)
	GetInvoice(ctx context.Context, id string) (string, error)
	GetParcel(ctx context.Context, id string) (string, error)
	GetPrice(ctx context.Context, sku string) (string, error)
}

// Model is a language model that can ask for tools.
type Model interface {
	Chat(ctx context.Context, history []Message) (Message, error)
}

// A Message is one turn of a conversation.
type Message struct {
	Role, Content string
	ToolCalls     []ToolCall
}

// A ToolCall is the model's request to run a tool.
type ToolCall struct{ Name, Arguments string }

// QueueForReview is the dead letter: it leaves a failure for a person to look at.
func QueueForReview(ctx context.Context, subject string, cause error) {
	slog.ErrorContext(ctx, "needs manual review", "subject", subject, "cause", cause)
}

// Sleep waits for a delay and up to a quarter more, or until the context ends.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay + rand.N(delay/4)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
