// Package tuned sets the SDKs' own retries. It stands apart because one such
// setting makes the default uncertain for every client in its package.
package tuned

import (
	"context"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/redis/go-redis/v9"
)

func try(attempts int, op func() error) (err error) {
	for range attempts {
		if err = op(); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func errOf[T any](_ T, err error) error { return err }

func AWSRetriesOff(ctx context.Context) error {
	c := sqs.NewFromConfig(aws.Config{RetryMaxAttempts: 1})
	return try(5, func() error { return errOf(c.ListQueues(ctx, nil)) })
}

func RedisRetriesOff(ctx context.Context) error {
	c := redis.NewClient(&redis.Options{MaxRetries: -1})
	return try(5, func() error { return errOf(c.Get(ctx, "visits").Result()) })
}

func OpenAIRetriesOff(ctx context.Context, params openai.ChatCompletionNewParams) error {
	c := openai.NewClient(option.WithMaxRetries(0))
	return try(5, func() error { return errOf(c.Chat.Completions.New(ctx, params)) })
}

func OpenAIMoreRetries(ctx context.Context, params openai.ChatCompletionNewParams) error {
	c := openai.NewClient(option.WithMaxRetries(3))
	return try(2, func() error { return errOf(c.Chat.Completions.New(ctx, params)) }) // want "nestedretry: 2 × 4"
}

func RedisMoreRetries(ctx context.Context) error {
	c := redis.NewClient(&redis.Options{MaxRetries: 2})
	return try(2, func() error { return errOf(c.Get(ctx, "visits").Result()) }) // want "nestedretry: 2 × 3"
}
