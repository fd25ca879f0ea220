// Package own holds the handlers of a team's own queue.
package own

import (
	"context"
	"crypto/rand"

	"example.com/queues/own/port"
)

type Bank interface {
	Charge(ctx context.Context, idempotencyKey, rider string) error
}

type Clerk struct{ bank Bank }

//retrylint:redelivered
func (c *Clerk) Marked(ctx context.Context, l port.Letter) error { // want "freshkey: its queue"
	return c.bank.Charge(ctx, rand.Text(), l.Rider)
}

//retrylint:redelivered
func (c *Clerk) Keyed(ctx context.Context, l port.Letter) error {
	return c.bank.Charge(ctx, l.ID, l.Rider)
}

func (c *Clerk) Unmarked(ctx context.Context, l port.Letter) error {
	return c.bank.Charge(ctx, rand.Text(), l.Rider)
}

func (c *Clerk) Receive(ctx context.Context, l port.Letter) error { // want "freshkey: its queue"
	return c.bank.Charge(ctx, rand.Text(), l.Rider)
}

func (c *Clerk) Sweep(ctx context.Context, l port.Letter) error { // want "freshkey: its queue"
	return c.bank.Charge(ctx, rand.Text(), l.Rider)
}

func (c *Clerk) Configured(ctx context.Context, l port.Letter) error { // want "freshkey: its queue"
	return c.bank.Charge(ctx, rand.Text(), l.Rider)
}
