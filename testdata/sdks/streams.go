package sdks

import (
	"context"
	"time"

	"cloud.google.com/go/pubsub/v2"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func PubSubPublish(ctx context.Context, p *pubsub.Publisher, data []byte) error {
	return try(2, func() error { return errOf(p.Publish(ctx, &pubsub.Message{Data: data}).Get(ctx)) }) // want "unkeyedwrite: publish twice"
}

func PubSubPublishOnce(ctx context.Context, p *pubsub.Publisher, data []byte) error {
	return errOf(p.Publish(ctx, &pubsub.Message{Data: data}).Get(ctx))
}

func FranzProduce(ctx context.Context, c *kgo.Client, r *kgo.Record) error {
	return try(2, func() error { return c.ProduceSync(ctx, r).FirstErr() }) // want "unkeyedwrite: publish twice"
}

func FranzCommit(ctx context.Context, c *kgo.Client, r *kgo.Record) error {
	return try(2, func() error { return c.CommitRecords(ctx, r) })
}

func unavailable(op func() error) (err error) {
	for range 3 {
		if err = op(); status.Code(err) != codes.Unavailable {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func InterceptorRetriesToo(ctx context.Context, conn *grpc.ClientConn, in, out any) error {
	return unavailable(func() error { return conn.Invoke(ctx, "/shop.Orders/Get", in, out, retry.WithMax(4)) }) // want "nestedretry: 3 × 4"
}

func InterceptorOff(ctx context.Context, conn *grpc.ClientConn, in, out any) error {
	return unavailable(func() error { return conn.Invoke(ctx, "/shop.Orders/Get", in, out, retry.Disable()) })
}
