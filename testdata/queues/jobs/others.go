package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/aws/aws-lambda-go/events"
	"github.com/nsqio/go-nsq"
	"github.com/riverqueue/river"

	"example.com/queues/till"
)

type Ride struct{ Rider string }

func (Ride) Kind() string { return "ride" }

type RideWorker struct{ till *till.Client }

func (w *RideWorker) Work(ctx context.Context, job *river.Job[Ride]) error { // want "blindretry: river.JobCancel" "freshkey: the job's ID"
	return w.till.Charge(ctx, till.Fare{Rider: job.Args.Rider, IdempotencyKey: rand.Text()})
}

type SingleRide struct{ Rider string }

func (SingleRide) Kind() string                 { return "single" }
func (SingleRide) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 1} }

type SingleWorker struct{ till *till.Client }

func (w *SingleWorker) Work(ctx context.Context, job *river.Job[SingleRide]) error {
	return w.till.Charge(ctx, till.Fare{Rider: job.Args.Rider})
}

type Timetable struct{ Line string }

func (Timetable) Kind() string                 { return "timetable" }
func (Timetable) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 6} }

type TimetableWorker struct{ till *till.Client }

func (w *TimetableWorker) Work(ctx context.Context, job *river.Job[Timetable]) error { // want "nestedretry: 6 × 3"
	return w.refresh(ctx, job.Args.Line)
}

func (w *TimetableWorker) refresh(ctx context.Context, line string) (err error) {
	for n := range 3 {
		if err = w.till.Refresh(ctx, line); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

type SnoozingWorker struct{ till *till.Client }

func (w *SnoozingWorker) Work(ctx context.Context, job *river.Job[Timetable]) error { // want "unboundedretry: River for ever"
	if err := w.till.Refresh(ctx, job.Args.Line); err != nil {
		return river.JobSnooze(time.Minute)
	}
	return nil
}

func forgive(err error) error {
	if errors.Is(err, till.ErrCardExpired) {
		return nil
	}
	return err
}

func (o *Office) Mill(msg *message.Message) error { // want "freshkey: watermill.NewUUID"
	return forgive(o.till.Charge(msg.Context(), till.Fare{IdempotencyKey: watermill.NewUUID()}))
}

func (o *Office) MillByMessage(msg *message.Message) error {
	return forgive(o.till.Charge(msg.Context(), till.Fare{IdempotencyKey: msg.UUID}))
}

func (o *Office) HandleMessage(msg *nsq.Message) error { // want "unkeyedwrite: NSQ"
	return forgive(o.till.Charge(context.Background(), till.Fare{Rider: string(msg.Body)}))
}

func (o *Office) FinishesFirst(msg *nsq.Message) error {
	msg.Finish()
	return o.till.Charge(context.Background(), till.Fare{Rider: string(msg.Body)})
}

func (o *Office) Batch(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) { // want "freshkey: ReceiptHandle"
	var resp events.SQSEventResponse
	for _, record := range event.Records {
		if forgive(o.till.Charge(ctx, till.Fare{IdempotencyKey: record.ReceiptHandle})) != nil {
			resp.BatchItemFailures = append(resp.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: record.MessageId})
		}
	}
	return resp, nil
}

func (o *Office) BatchByMessage(ctx context.Context, event events.SQSEvent) error {
	for _, record := range event.Records {
		if err := forgive(o.till.Charge(ctx, till.Fare{IdempotencyKey: record.MessageId})); err != nil {
			return err
		}
	}
	return nil
}

// Lambda does not run a synchronous invocation again.
func (o *Office) Gateway(ctx context.Context, req events.APIGatewayProxyRequest) error {
	return o.till.Charge(ctx, till.Fare{Rider: req.Body})
}
