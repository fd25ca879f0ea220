// Package flows holds Temporal's activities, whose findings go to the call that starts them.
package flows

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"example.com/queues/till"
)

type Desk struct{ till *till.Client }

var desk *Desk

func thrice(ctx workflow.Context, final ...string) workflow.Context {
	policy := &temporal.RetryPolicy{MaximumAttempts: 3, NonRetryableErrorTypes: final}
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, RetryPolicy: policy})
}

func (d *Desk) Look(ctx context.Context, line string) error { return d.till.Refresh(ctx, line) }

func Endless(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute})
	return workflow.ExecuteActivity(ctx, desk.Look, "north").Get(ctx, nil) // want "unboundedretry: MaximumAttempts"
}

func Timed(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{ScheduleToCloseTimeout: time.Hour})
	return workflow.ExecuteActivity(ctx, desk.Look, "north").Get(ctx, nil)
}

func PolicyOutOfSight(ctx workflow.Context, policy *temporal.RetryPolicy) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, RetryPolicy: policy})
	return workflow.ExecuteActivity(ctx, desk.Look, "north").Get(ctx, nil)
}

func (d *Desk) Take(ctx context.Context, rider string) error {
	return d.till.Charge(ctx, till.Fare{Rider: rider})
}

func ByNilReceiver(ctx workflow.Context, rider string) error {
	var d *Desk
	return workflow.ExecuteActivity(thrice(ctx), d.Take, rider).Get(ctx, nil) // want "blindretry: ErrCardExpired" "unkeyedwrite: Temporal"
}

func (d *Desk) Draw(ctx context.Context, rider string) error {
	err := d.till.Charge(ctx, till.Fare{Rider: rider, IdempotencyKey: rand.Text()})
	if errors.Is(err, till.ErrCardExpired) {
		return temporal.NewApplicationErrorWithOptions("expired", "Card", temporal.ApplicationErrorOptions{NonRetryable: true})
	}
	return err
}

func Register(w worker.Worker, d *Desk) {
	w.RegisterActivityWithOptions(d.Draw, activity.RegisterOptions{Name: "fare.take"})
}

func ByRegisteredName(ctx workflow.Context, rider string) error {
	return workflow.ExecuteActivity(thrice(ctx), "fare.take", rider).Get(ctx, nil) // want "freshkey: rand.Text"
}

func (d *Desk) Typed(ctx context.Context, key string) error {
	err := d.till.Charge(ctx, till.Fare{IdempotencyKey: key})
	if errors.Is(err, till.ErrCardExpired) {
		return temporal.NewApplicationErrorWithCause("expired", "Card", err)
	}
	return err
}

func TypeIsListed(ctx workflow.Context, key string) error {
	return workflow.ExecuteActivity(thrice(ctx, "Card"), "Typed", key).Get(ctx, nil)
}

func TypeIsNotListed(ctx workflow.Context, key string) error {
	return workflow.ExecuteActivity(thrice(ctx, "ErrCardExpired"), "Typed", key).Get(ctx, nil) // want "blindretry: ErrCardExpired"
}

func (d *Desk) Wrapped(ctx context.Context, key string) error {
	err := d.till.Charge(ctx, till.Fare{IdempotencyKey: key})
	if errors.Is(err, till.ErrCardExpired) {
		return fmt.Errorf("charge: %w", temporal.NewNonRetryableApplicationError("expired", "Card", err))
	}
	return err
}

func MarkerIsHidden(ctx workflow.Context, key string) error {
	return workflow.ExecuteActivity(thrice(ctx), desk.Wrapped, key).Get(ctx, nil) // want "blindretry: unwrapped"
}
