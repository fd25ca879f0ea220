package sdks

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
	"github.com/google/uuid"
)

func SQSSend(ctx context.Context, c *sqs.Client, body string) error {
	return try(2, func() error { return errOf(c.SendMessage(ctx, &sqs.SendMessageInput{MessageBody: &body})) }) // want "unkeyedwrite: send the message twice"
}

func SQSSendFreshID(ctx context.Context, c *sqs.Client, body string) error {
	return try(2, func() error { // want "freshkey"
		return errOf(c.SendMessage(ctx, &sqs.SendMessageInput{MessageBody: &body, MessageDeduplicationId: aws.String(uuid.NewString())}))
	})
}

func SQSSendWithID(ctx context.Context, c *sqs.Client, body, id string) error {
	return try(2, func() error {
		return errOf(c.SendMessage(ctx, &sqs.SendMessageInput{MessageBody: &body, MessageDeduplicationId: &id}))
	})
}

func SESSend(ctx context.Context, c *sesv2.Client, in *sesv2.SendEmailInput) error {
	return try(2, func() error { return errOf(c.SendEmail(ctx, in)) }) // want "unkeyedwrite: send the email twice"
}

func EC2NewInputEachTime(ctx context.Context, c *ec2.Client) error {
	return try(2, func() error { return errOf(c.RunInstances(ctx, &ec2.RunInstancesInput{MaxCount: aws.Int32(1)})) }) // want "unkeyedwrite: ClientToken"
}

func EC2InputKeepsItsToken(ctx context.Context, c *ec2.Client) error {
	in := &ec2.RunInstancesInput{MaxCount: aws.Int32(1)}
	return try(2, func() error { return errOf(c.RunInstances(ctx, in)) })
}

func EC2TokenNeverFilled(ctx context.Context, c *ec2.Client) error {
	in := &ec2.RequestSpotInstancesInput{InstanceCount: aws.Int32(1)}
	return try(2, func() error { return errOf(c.RequestSpotInstances(ctx, in)) }) // want "unkeyedwrite: ClientToken"
}

func EC2KnownByItsToken(ctx context.Context, c *ec2.Client) error {
	return try(2, func() error { return errOf(c.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{})) }) // want "unkeyedwrite: ClientToken"
}

func EC2WithoutToken(ctx context.Context, c *ec2.Client) error {
	return try(2, func() error { return errOf(c.StopInstances(ctx, &ec2.StopInstancesInput{})) })
}

func AWSReadOften(ctx context.Context) error {
	c := sqs.New(sqs.Options{Region: "eu-west-1"})
	return try(5, func() error { return errOf(c.ListQueues(ctx, nil)) }) // want "nestedretry: 5 × 3"
}

func EC2StopsByCode(ctx context.Context, c *ec2.Client, id string) (err error) {
	for range 2 {
		_, err = c.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &id})
		var refusal smithy.APIError
		if err == nil || errors.As(err, &refusal) && refusal.ErrorCode() == "InvalidVolume.NotFound" {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

// A waiter pauses between its own polls.
func EC2WaitsAgain(ctx context.Context, waiter *ec2.InstanceRunningWaiter, in *ec2.DescribeInstancesInput) (err error) {
	for range 3 {
		if err = waiter.Wait(ctx, in, time.Minute); err == nil {
			break
		}
	}
	return err
}
