package main

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"example.com/queues/till"
)

type Office struct{ till *till.Client }

func (o *Office) Handle(msg jetstream.Msg) { // want "blindretry" "freshkey"
	fare := till.Fare{Rider: string(msg.Data()), IdempotencyKey: rand.Text()}
	if err := o.till.Charge(context.Background(), fare); err != nil {
		_ = msg.NakWithDelay(time.Millisecond)
		return
	}
	_ = msg.Ack()
}

func (o *Office) Take(ctx context.Context, rider string) error {
	return o.till.Charge(ctx, till.Fare{Rider: rider})
}

func Travel(ctx workflow.Context, rider string) error {
	var o *Office
	policy := &temporal.RetryPolicy{MaximumAttempts: 4}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, RetryPolicy: policy})
	return workflow.ExecuteActivity(ctx, o.Take, rider).Get(ctx, nil) // want "blindretry" "unkeyedwrite"
}

func travelAll(ctx workflow.Context) error {
	for _, rider := range riders {
		_ = Travel(ctx, rider)
	}
	return nil
}
