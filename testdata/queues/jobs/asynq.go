// Package jobs holds the handlers that ask for another run by returning an error.
package jobs

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hibiken/asynq"

	"example.com/queues/till"
)

type Office struct {
	till   *till.Client
	ledger till.Ledger
}

func final(err error) error {
	if errors.Is(err, till.ErrCardExpired) {
		return fmt.Errorf("%w: %w", err, asynq.SkipRetry)
	}
	return err
}

func (o *Office) Bare(ctx context.Context, t *asynq.Task) error { // want "blindretry: asynq after ErrCardExpired" "unkeyedwrite: the task's ID"
	if err := o.till.Charge(ctx, till.Fare{Rider: string(t.Payload())}); err != nil {
		return fmt.Errorf("charge: %w", err)
	}
	return nil
}

func (o *Office) Drawn(ctx context.Context, t *asynq.Task) error { // want "freshkey: rand.Text each time asynq runs it"
	return final(o.till.Charge(ctx, till.Fare{Rider: string(t.Payload()), IdempotencyKey: rand.Text()}))
}

func (o *Office) Numbered(ctx context.Context, t *asynq.Task) error { // want "freshkey: the number of the run"
	n, _ := asynq.GetRetryCount(ctx)
	return final(o.till.Charge(ctx, till.Fare{Rider: string(t.Payload()), IdempotencyKey: fmt.Sprintf("%s-%d", t.Payload(), n)}))
}

func (o *Office) ByTask(ctx context.Context, t *asynq.Task) error {
	id, _ := asynq.GetTaskID(ctx)
	return final(o.till.Charge(ctx, till.Fare{Rider: string(t.Payload()), IdempotencyKey: id}))
}

func (o *Office) MarkerAsText(ctx context.Context, t *asynq.Task) error { // want "blindretry: ErrCardExpired"
	err := o.till.Charge(ctx, till.Fare{IdempotencyKey: string(t.Payload())})
	if errors.Is(err, till.ErrCardExpired) {
		return fmt.Errorf("%w: %v", err, asynq.SkipRetry)
	}
	return err
}

func (o *Office) ChecksFirst(ctx context.Context, t *asynq.Task) error {
	rider := string(t.Payload())
	paid, err := o.ledger.Paid(ctx, rider)
	if err != nil || paid {
		return err
	}
	if err := o.till.Charge(ctx, till.Fare{Rider: rider}); err != nil {
		return final(err)
	}
	return o.ledger.Mark(ctx, rider)
}

func (o *Office) FailsLater(ctx context.Context, t *asynq.Task) error { // want "unkeyedwrite: has succeeded and ledger.Mark fails"
	if err := o.till.Charge(ctx, till.Fare{Rider: string(t.Payload())}); err != nil {
		return fmt.Errorf("%w: %w", err, asynq.SkipRetry)
	}
	return o.ledger.Mark(ctx, string(t.Payload()))
}

func (o *Office) Poisoned(ctx context.Context, t *asynq.Task) error { // want "blindretry: json.Unmarshal cannot decode"
	var line string
	if err := json.Unmarshal(t.Payload(), &line); err != nil {
		return err
	}
	return o.till.Refresh(ctx, line)
}

func (o *Office) Reads(ctx context.Context, t *asynq.Task) error {
	return o.till.Refresh(ctx, string(t.Payload()))
}

// A helper with a handler's signature answers to its caller.
func (o *Office) chargeTask(ctx context.Context, t *asynq.Task) error {
	return o.till.Charge(ctx, till.Fare{IdempotencyKey: string(t.Payload())})
}

func (o *Office) ThroughHelper(ctx context.Context, t *asynq.Task) error {
	return final(o.chargeTask(ctx, t))
}

// A handler that only chooses another leaves the findings to that one.
func (o *Office) ProcessTask(ctx context.Context, t *asynq.Task) error {
	if t.Type() == "fare" {
		return o.Drawn(ctx, t)
	}
	return o.Reads(ctx, t)
}

func (o *Office) RetriesWithin(ctx context.Context, t *asynq.Task) (err error) {
	for n := range 2 { // want "unkeyedwrite: charge twice"
		if err = o.till.Charge(ctx, till.Fare{Rider: string(t.Payload())}); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return final(err)
}
