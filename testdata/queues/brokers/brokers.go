// Package brokers holds the handlers that ask for another run by a call, or by leaving one out.
package brokers

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log"
	"time"

	"cloud.google.com/go/pubsub/v2"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/nats-io/nats.go/jetstream"
	amqp "github.com/rabbitmq/amqp091-go"

	"example.com/queues/till"
)

type Gate struct{ till *till.Client }

func (g *Gate) BareNak(msg jetstream.Msg) { // want "hotretry: use NakWithDelay" "unboundedretry: unless the broker's own settings"
	if err := g.till.Refresh(context.Background(), string(msg.Data())); err != nil {
		_ = msg.Nak()
		return
	}
	_ = msg.Ack()
}

func (g *Gate) Refused(msg jetstream.Msg) { // want "blindretry: call Term" "unkeyedwrite: stream and sequence number"
	var rider string
	if err := json.Unmarshal(msg.Data(), &rider); err != nil {
		_ = msg.NakWithDelay(time.Minute)
		return
	}
	if err := g.till.Charge(context.Background(), till.Fare{Rider: rider}); err != nil {
		log.Print(err)
		_ = msg.NakWithDelay(time.Minute)
		return
	}
	_ = msg.Ack()
}

func (g *Gate) Unanswered(msg jetstream.Msg) { // want "freshkey: JetStream"
	err := g.till.Charge(context.Background(), till.Fare{IdempotencyKey: rand.Text()})
	if err == nil || errors.Is(err, till.ErrCardExpired) {
		_ = msg.Ack()
	}
}

func (g *Gate) AcksFirst(msg jetstream.Msg) {
	_ = msg.Ack()
	if err := g.till.Charge(context.Background(), till.Fare{Rider: string(msg.Data())}); err != nil {
		log.Print(err)
	}
}

func (g *Gate) CountsItself(msg jetstream.Msg) { // want "hotretry: no pause"
	if err := g.till.Refresh(context.Background(), string(msg.Data())); err == nil {
		_ = msg.Ack()
	} else if meta, err := msg.Metadata(); err != nil || meta.NumDelivered >= 4 {
		_ = msg.Term()
	} else {
		_ = msg.Nak()
	}
}

func (g *Gate) Requeues(ctx context.Context, deliveries <-chan amqp.Delivery) {
	for d := range deliveries { // want "hotretry: RabbitMQ" "unboundedretry: unless the broker's own settings"
		if err := g.till.Refresh(ctx, string(d.Body)); err != nil {
			_ = d.Nack(false, true)
			continue
		}
		_ = d.Ack(false)
	}
}

func (g *Gate) RequeuesOnce(ctx context.Context, deliveries <-chan amqp.Delivery) {
	for d := range deliveries {
		if err := g.till.Refresh(ctx, string(d.Body)); err != nil {
			_ = d.Nack(false, !d.Redelivered)
			continue
		}
		_ = d.Ack(false)
	}
}

func (g *Gate) CountsInAHeader(ctx context.Context, d amqp.Delivery) {
	if err := g.till.Refresh(ctx, string(d.Body)); err != nil {
		time.Sleep(time.Second)
		n, _ := d.Headers["x-delivery-count"].(int64)
		_ = d.Reject(n < 5)
		return
	}
	_ = d.Ack(false)
}

func (g *Gate) Drops(ctx context.Context, deliveries <-chan amqp.Delivery) {
	for {
		select {
		case <-ctx.Done():
			return
		case d := <-deliveries:
			if err := g.till.Charge(ctx, till.Fare{Rider: string(d.Body)}); err != nil {
				_ = d.Nack(false, false)
				continue
			}
			_ = d.Ack(false)
		}
	}
}

func (g *Gate) Subscribes(ctx context.Context, sub *pubsub.Subscriber) error {
	return sub.Receive(ctx, func(ctx context.Context, m *pubsub.Message) { // want "unkeyedwrite: Pub/Sub"
		if err := g.till.Charge(ctx, till.Fare{Rider: string(m.Data)}); err != nil && !errors.Is(err, till.ErrCardExpired) {
			m.Nack()
			return
		}
		m.Ack()
	})
}

func (g *Gate) Polls(ctx context.Context, q *sqs.Client, url *string) {
	for {
		out, err := q.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: url})
		if err != nil {
			return
		}
		for _, m := range out.Messages { // want "freshkey: MessageId"
			if err := g.till.Charge(ctx, till.Fare{IdempotencyKey: rand.Text()}); errors.Is(err, till.ErrUnavailable) {
				continue
			}
			_, _ = q.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: url, ReceiptHandle: m.ReceiptHandle})
		}
	}
}

// That the deletion can fail is no reason to report every consumer.
func (g *Gate) AlwaysDeletes(ctx context.Context, q *sqs.Client, out *sqs.ReceiveMessageOutput) error {
	for _, m := range out.Messages {
		if err := g.till.Charge(ctx, till.Fare{Rider: *m.Body}); err != nil {
			log.Print(err)
		}
		if _, err := q.DeleteMessage(ctx, &sqs.DeleteMessageInput{ReceiptHandle: m.ReceiptHandle}); err != nil {
			return err
		}
	}
	return nil
}
