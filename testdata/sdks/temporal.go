package sdks

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

var service Service

func blindActivity(ctx context.Context) error {
	if service == nil {
		return ErrInvalid
	}
	return service.Fetch(ctx)
}

func stoppingActivity(ctx context.Context) error {
	err := service.Fetch(ctx)
	if errors.Is(err, ErrInvalid) {
		return temporal.NewNonRetryableApplicationError("fetch", "invalid", err)
	}
	return err
}

func ActivityBlind(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 5}})
	return workflow.ExecuteActivity(ctx, blindActivity).Get(ctx, nil) // want "blindretry"
}

func ActivityOnce(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}})
	return workflow.ExecuteActivity(ctx, blindActivity).Get(ctx, nil)
}

func ActivityStops(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{ScheduleToCloseTimeout: time.Hour})
	return workflow.ExecuteActivity(ctx, stoppingActivity).Get(ctx, nil)
}

func WorkflowWithoutID(ctx context.Context, c client.Client) error {
	options := client.StartWorkflowOptions{TaskQueue: "orders"}
	return try(2, func() error { return errOf(c.ExecuteWorkflow(ctx, options, "ship")) }) // want "unkeyedwrite: start the workflow twice"
}

func WorkflowWithID(ctx context.Context, c client.Client, order string) error {
	options := client.StartWorkflowOptions{TaskQueue: "orders", ID: order}
	return try(2, func() error { return errOf(c.ExecuteWorkflow(ctx, options, "ship")) })
}
