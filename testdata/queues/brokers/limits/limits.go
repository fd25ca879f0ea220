// Package limits holds consumers whose settings are in sight.
package limits

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"example.com/queues/till"
)

func Endless(ctx context.Context, js jetstream.JetStream, c *till.Client) {
	consumer, _ := js.CreateConsumer(ctx, "lines", jetstream.ConsumerConfig{Durable: "endless"})
	_, _ = consumer.Consume(func(msg jetstream.Msg) { // want "unboundedretry: keeps failing; set the consumer's MaxDeliver"
		if c.Refresh(ctx, msg.Subject()) != nil {
			_ = msg.NakWithDelay(time.Minute)
			return
		}
		_ = msg.Ack()
	})
}

func Counted(ctx context.Context, js jetstream.JetStream, c *till.Client) {
	consumer, _ := js.CreateConsumer(ctx, "lines", jetstream.ConsumerConfig{MaxDeliver: 4})
	batch, _ := consumer.Fetch(10)
	for msg := range batch.Messages() {
		if c.Refresh(ctx, msg.Subject()) != nil {
			_ = msg.NakWithDelay(time.Minute)
			continue
		}
		_ = msg.Ack()
	}
}

func Once(ctx context.Context, js jetstream.JetStream, c *till.Client) {
	consumer, _ := js.CreateConsumer(ctx, "fares", jetstream.ConsumerConfig{MaxDeliver: 1})
	_, _ = consumer.Consume(func(msg jetstream.Msg) {
		if c.Charge(ctx, till.Fare{Rider: string(msg.Data())}) != nil {
			_ = msg.Nak()
			return
		}
		_ = msg.Ack()
	})
}
