package sdks

import (
	"context"

	"github.com/IBM/sarama"
	"github.com/nats-io/nats.go/jetstream"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/rs/xid"
	"github.com/segmentio/kafka-go"
)

func SaramaSend(p sarama.SyncProducer, m *sarama.ProducerMessage) error {
	return try(2, func() error { // want "unkeyedwrite: publish twice"
		_, _, err := p.SendMessage(m)
		return err
	})
}

func KafkaWrite(ctx context.Context, value []byte) error {
	w := &kafka.Writer{Topic: "orders"}
	return try(2, func() error { return w.WriteMessages(ctx, kafka.Message{Value: value}) }) // want "unkeyedwrite: publish twice" "nestedretry: 2 × 10"
}

func KafkaCommit(ctx context.Context, r *kafka.Reader, m kafka.Message) error {
	return try(2, func() error { return r.CommitMessages(ctx, m) })
}

func JetStreamPublish(ctx context.Context, js jetstream.JetStream, data []byte) error {
	return try(2, func() error { return errOf(js.Publish(ctx, "orders", data)) }) // want "unkeyedwrite: publish twice"
}

func JetStreamFreshID(ctx context.Context, js jetstream.JetStream, data []byte) error {
	return try(2, func() error { return errOf(js.Publish(ctx, "orders", data, jetstream.WithMsgID(xid.New().String()))) }) // want "freshkey"
}

func JetStreamWithID(ctx context.Context, js jetstream.JetStream, id string, data []byte) error {
	return try(2, func() error { return errOf(js.Publish(ctx, "orders", data, jetstream.WithMsgID(id))) })
}

func AMQPPublish(ctx context.Context, ch *amqp.Channel, body []byte) error {
	return try(2, func() error { // want "unkeyedwrite: publish twice"
		return ch.PublishWithContext(ctx, "", "orders", false, false, amqp.Publishing{Body: body})
	})
}

func AMQPPublishWithID(ctx context.Context, ch *amqp.Channel, id string, body []byte) error {
	return try(2, func() error {
		return ch.PublishWithContext(ctx, "", "orders", false, false, amqp.Publishing{MessageId: id, Body: body})
	})
}
