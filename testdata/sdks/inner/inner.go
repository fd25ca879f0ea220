// Package inner holds the ways in which an SDK's own retries are set, and the calls that add to what is stored.
package inner

import (
	"context"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/googleapis/gax-go/v2"
	"github.com/jackc/pgx/v5"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/redis/go-redis/v9"
	"google.golang.org/grpc/codes"
)

func persist(times int, op func() error) (err error) {
	for n := range times {
		if err = op(); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func list(ctx context.Context, c *sqs.Client, options ...func(*sqs.Options)) func() error {
	return func() error {
		_, err := c.ListQueues(ctx, &sqs.ListQueuesInput{}, options...)
		return err
	}
}

func byLoadOption(ctx context.Context) error {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRetryMaxAttempts(7))
	return persist(4, list(ctx, sqs.NewFromConfig(cfg))) // want "nestedretry: 4 × 7"
}

func byStandardOptions(ctx context.Context) error {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRetryer(func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts = 6 })
	}))
	return persist(4, list(ctx, sqs.NewFromConfig(cfg))) // want "nestedretry: 4 × 6"
}

func byDefault(ctx context.Context) error {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRegion("eu-north-1"))
	return persist(4, list(ctx, sqs.NewFromConfig(cfg))) // want "nestedretry: 4 × 3"
}

func roundAfterRound(ctx context.Context) (err error) {
	cfg, _ := config.LoadDefaultConfig(ctx)
	c := sqs.NewFromConfig(cfg)
	for range 4 { // want "nestedretry: 4 × 3" "hotretry: its own attempts have run out"
		if _, err = c.ListQueues(ctx, &sqs.ListQueuesInput{}); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

func offForTheClient(ctx context.Context) error {
	cfg, _ := config.LoadDefaultConfig(ctx)
	return persist(4, list(ctx, sqs.NewFromConfig(cfg, func(o *sqs.Options) { o.Retryer = aws.NopRetryer{} })))
}

func offForTheCall(ctx context.Context) error {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRetryMaxAttempts(7))
	return persist(4, list(ctx, sqs.NewFromConfig(cfg), func(o *sqs.Options) { o.RetryMaxAttempts = 1 }))
}

func byOwnRetryer(ctx context.Context, own aws.Retryer) error {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRetryer(func() aws.Retryer { return own }))
	return persist(4, list(ctx, sqs.NewFromConfig(cfg)))
}

func callOutranksClient(ctx context.Context) error {
	c := openai.NewClient(option.WithMaxRetries(8))
	return persist(4, func() error {
		_, err := c.Models.Get(ctx, "small", option.WithMaxRetries(0))
		return err
	})
}

func clusterByRedirects(ctx context.Context) error {
	c := redis.NewClusterClient(&redis.ClusterOptions{MaxRedirects: 5})
	return persist(4, func() error { return c.Get(ctx, "wind").Err() }) // want "nestedretry: 4 × 6"
}

func clusterOff(ctx context.Context) error {
	c := redis.NewClusterClient(&redis.ClusterOptions{MaxRedirects: -1})
	return persist(4, func() error { return c.Get(ctx, "wind").Err() })
}

func gaxHasNoCount(read func(context.Context, gax.CallSettings) error) error {
	retryer := func() gax.Retryer { return gax.OnCodes([]codes.Code{codes.Unavailable}, gax.Backoff{}) }
	return gax.Invoke(context.Background(), read, gax.WithRetry(retryer)) // want "unboundedretry: for ever"
}

func update(ctx context.Context, c *dynamodb.Client, in *dynamodb.UpdateItemInput) func() error {
	return func() error {
		_, err := c.UpdateItem(ctx, in)
		return err
	}
}

func adds(ctx context.Context, c *dynamodb.Client) error {
	in := &dynamodb.UpdateItemInput{UpdateExpression: aws.String("SET gusts = gusts + :n")}
	return persist(2, update(ctx, c, in)) // want "unkeyedwrite: apply the update twice"
}

func addsOnce(ctx context.Context, c *dynamodb.Client) error {
	in := &dynamodb.UpdateItemInput{UpdateExpression: aws.String("ADD gusts :n"), ConditionExpression: aws.String("gusts = :seen")}
	return persist(2, update(ctx, c, in))
}

func sets(ctx context.Context, c *dynamodb.Client) error {
	return persist(2, update(ctx, c, &dynamodb.UpdateItemInput{UpdateExpression: aws.String("SET address = :a")}))
}

func copies(ctx context.Context, db *pgx.Conn, rows [][]any) error {
	return persist(2, func() error { // want "unkeyedwrite: insert the rows twice"
		_, err := db.CopyFrom(ctx, pgx.Identifier{"gusts"}, []string{"knots"}, pgx.CopyFromRows(rows))
		return err
	})
}
