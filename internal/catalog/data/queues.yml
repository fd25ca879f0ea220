# Frameworks that retry by running a handler again. Temporal is in cloud.yml, with its options.
libraries:
  - name: asynq handlers
    module: github.com/hibiken/asynq
    packages: [github.com/hibiken/asynq]
    queue:
      name: asynq
      remedy: wrap asynq.SkipRetry in the error
      messages: [Task]
      methods: [Handler.ProcessTask]
      returns: true
      stops: [SkipRetry, RevokeTask]
      defaults: {retries: "25", delay: 15s, growth: "?", jitter: "true"}
      limits:
        - {names: [MaxRetry], sets: {retries: $1}}
      counts: [GetRetryCount]
      stop: '$fmt.Errorf("%w: %w", @err, ${github.com/hibiken/asynq}.SkipRetry)'
      id:
        name: the task's ID
        code: taskKey(@ctx)
        helper: |
          // taskKey returns an idempotency key that is the same on every run of a task.
          func taskKey(ctx $context.Context) string {
          	id, _ := ${github.com/hibiken/asynq}.GetTaskID(ctx)
          	return id
          }

  - name: River
    module: github.com/riverqueue/river
    packages: [github.com/riverqueue/river, github.com/riverqueue/river/rivertype]
    calls:
      - {names: [Client.Insert, Client.InsertMany, Client.InsertManyFast], reach: remote, effect: write, harm: enqueue the job twice, unless: [ByArgs], key: {none: true}}
    queue:
      name: River
      remedy: return river.JobCancel(err)
      limiting: return the error, which counts as an attempt
      messages: [Job]
      methods: [Worker.Work]
      returns: true
      answers:
        - {names: [JobSnooze], reply: again, delay: 1, uncounted: true}
      stops: [JobCancel, JobCancelError]
      filters: [ErrorHandlerResult.SetCancelled]
      defaults: {attempts: "25", delay: 1s, growth: "?", jitter: "true"}
      limits:
        - {names: [InsertOpts.MaxAttempts, Config.MaxAttempts], sets: {attempts: $1}, zero: default}
      numbers: [JobRow.Attempt]
      changes: [JobRow.AttemptedAt, JobRow.ScheduledAt]
      stop: ${github.com/riverqueue/river}.JobCancel(@err)
      id: {name: the job's ID, code: '"job-" + $strconv.FormatInt(@msg.ID, 10)'}

  # How often and how soon a message comes back is up to the Pub/Sub, which is another module.
  - name: Watermill
    module: github.com/ThreeDotsLabs/watermill
    packages: [github.com/ThreeDotsLabs/watermill, github.com/ThreeDotsLabs/watermill/message/..., github.com/ThreeDotsLabs/watermill/components/cqrs]
    calls:
      - {names: [NewUUID, NewShortUUID, NewULID], reach: pure, effect: fresh}
    queue:
      name: Watermill
      remedy: record the failure and return nil, or add a poison queue
      messages: [Message]
      registers: [NewCommandHandler, NewEventHandler, NewGroupEventHandler]
      returns: true
      answers:
        - {names: [Message.Nack], reply: again, paced: true}
        - {names: [Message.Ack], reply: done}
      filters: [PoisonQueue*, NewIgnoreErrors, InstantAck]
      id: {name: the message's UUID, code: "@msg.UUID", optional: true}

  - name: JetStream consumers
    module: github.com/nats-io/nats.go
    packages: [github.com/nats-io/nats.go/jetstream]
    queue: &jetstream
      name: JetStream
      remedy: call Term
      limiting: set the consumer's MaxDeliver
      messages: [Msg]
      answers:
        - &nak {names: [Msg.Nak], reply: again, slower: NakWithDelay}
        - &nakLater {names: [Msg.NakWithDelay], reply: again, delay: 1}
        - {names: [Msg.Ack, Msg.DoubleAck], reply: done}
        - {names: [Msg.Term, Msg.TermWithReason], reply: reject}
      unanswered: true
      defaults: {attempts: forever}
      limits:
        - &maxDeliver {names: [ConsumerConfig.MaxDeliver], sets: {attempts: $1}, zero: forever, negative: forever}
      broker: true
      numbers: [MsgMetadata.NumDelivered]
      changes: [Msg.Reply, SequencePair.Consumer]
      id:
        name: the message's stream and sequence number
        code: messageKey(@msg)
        helper: |
          // messageKey returns an idempotency key that is the same on every delivery of a message.
          func messageKey(msg @type) string {
          	meta, err := msg.Metadata()
          	if err != nil {
          		return "" // it does not come from a stream, and so is delivered once
          	}
          	return $fmt.Sprint(meta.Stream, "-", meta.Sequence.Stream)
          }
      stop: _ = @msg.Term()

  # A subscription acknowledges a message when its handler returns, unless it is told not to.
  - name: JetStream consumers, old API
    module: github.com/nats-io/nats.go
    packages: [github.com/nats-io/nats.go]
    queue:
      <<: *jetstream
      answers: [*nak, *nakLater, {names: [Msg.Ack, Msg.AckSync], reply: done}, {names: [Msg.Term], reply: reject}]
      unanswered: false
      limits: [*maxDeliver, {names: [MaxDeliver], sets: {attempts: $1}, zero: forever, negative: forever}]

  - name: RabbitMQ consumers
    module: github.com/rabbitmq/amqp091-go
    packages: [github.com/rabbitmq/amqp091-go, github.com/streadway/amqp]
    queue:
      name: RabbitMQ
      remedy: reject it without requeueing
      limiting: requeue only a message that is not Redelivered, or use a dead-letter exchange
      messages: [Delivery]
      answers:
        - {names: [Delivery.Nack, Channel.Reject], reply: again, if: 2}
        - {names: [Delivery.Reject], reply: again, if: 1}
        - {names: [Channel.Nack], reply: again, if: 3}
        - {names: [Delivery.Ack, Channel.Ack], reply: done}
      defaults: {attempts: forever}
      broker: true
      counts: [Delivery.Redelivered]
      changes: [Delivery.DeliveryTag]
      stop: _ = @msg.Reject(false)
      id: {name: the message's MessageId, code: "@msg.MessageId", optional: true}

  # Both majors of the client take their message's type from here. The subscription holds the limit and the pause.
  - name: Pub/Sub subscribers
    module: cloud.google.com/go
    packages: [cloud.google.com/go/internal/pubsub]
    queue:
      name: Pub/Sub
      remedy: record the failure and call Ack
      messages: [Message]
      answers:
        - {names: [Message.Nack, Message.NackWithResult], reply: again, paced: true}
        - {names: [Message.Ack, Message.AckWithResult], reply: done}
      unanswered: true
      numbers: [Message.DeliveryAttempt]
      id: {name: the message's ID, code: "@msg.ID"}

  - name: SQS consumers
    module: github.com/aws/aws-sdk-go-v2/service/sqs
    packages: [github.com/aws/aws-sdk-go-v2/service/sqs, github.com/aws/aws-sdk-go-v2/service/sqs/types]
    queue: &sqs
      name: SQS
      remedy: record the failure and delete the message
      messages: [Message]
      answers:
        - {names: [Client.DeleteMessage], reply: done}
      unanswered: true
      changes: [Message.ReceiptHandle]
      id: {name: the message's MessageId, code: "*@msg.MessageId"}

  - name: SQS consumers, SDK v1
    module: github.com/aws/aws-sdk-go
    packages: [github.com/aws/aws-sdk-go/service/sqs, github.com/aws/aws-sdk-go/service/sqs/sqsiface]
    queue:
      <<: *sqs
      answers:
        - {names: [SQS*.DeleteMessage, SQS*.DeleteMessageWithContext], reply: done}

  # Only the event's type tells whether an error is retried. One that is returned brings a whole batch back.
  - name: Lambda, queues and streams
    module: github.com/aws/aws-lambda-go
    packages: [github.com/aws/aws-lambda-go/events, github.com/aws/aws-lambda-go/lambdacontext]
    queue:
      name: Lambda
      remedy: record the failure and go on to the next record
      messages: [SQSEvent, KinesisEvent, DynamoDBEvent]
      returns: true
      requeues: ["*EventResponse.BatchItemFailures"]
      changes: [SQSMessage.ReceiptHandle, LambdaContext.AwsRequestID]
      id: {name: the record's own ID}

  - name: Lambda, asynchronous events
    module: github.com/aws/aws-lambda-go
    packages: [github.com/aws/aws-lambda-go/events]
    queue:
      name: Lambda
      remedy: record the failure and return nil
      messages: [SNSEvent, S3Event, CloudWatchEvent]
      returns: true
      defaults: {retries: "2", delay: 1m, growth: linear, jitter: "false"}
      id: {name: the event's own ID}

  - name: go-nsq
    module: github.com/nsqio/go-nsq
    packages: [github.com/nsqio/go-nsq]
    calls:
      - {names: [Producer.*Publish], reach: remote, effect: write, harm: publish twice, key: {none: true}}
    queue:
      name: NSQ
      remedy: record the failure and return nil
      limiting: set MaxAttempts above 0
      messages: [Message]
      methods: [Handler.HandleMessage]
      returns: true
      answers:
        - {names: [Message.Requeue, Message.RequeueWithoutBackoff], reply: again, delay: 1}
        - {names: [Message.Finish], reply: done}
        - {names: [Message.DisableAutoResponse], reply: manual}
      defaults: {attempts: "5", delay: 90s, growth: linear, maxDelay: 15m, jitter: "false"}
      limits:
        - {names: [Config.MaxAttempts], sets: {attempts: $1}, zero: forever}
      numbers: [Message.Attempts]
      id: {name: the message's ID, code: "string(@msg.ID[:])"}

  - name: client-go workqueue
    module: k8s.io/client-go
    packages: [k8s.io/client-go/util/workqueue]
    queue:
      name: the work queue
      remedy: call Forget and do not add it again
      limiting: give up once NumRequeues reaches a limit
      takes: ["*Interface.Get", Typed.Get]
      answers:
        - {names: ["*RateLimitingInterface.AddRateLimited"], reply: again, paced: true}
        - {names: ["*DelayingInterface.AddAfter"], reply: again, delay: 2, stalls: true}
        - {names: ["*Interface.Add", Typed.Add], reply: again, slower: AddRateLimited, stalls: true}
      defaults: {attempts: forever}
      counts: ["*RateLimitingInterface.NumRequeues"]
      resets: ["*RateLimitingInterface.Forget"]
      id: {name: the object's UID and generation}

  - name: controller-runtime
    module: sigs.k8s.io/controller-runtime
    packages: [sigs.k8s.io/controller-runtime/pkg/reconcile, sigs.k8s.io/controller-runtime/pkg/controller]
    queue:
      name: the controller
      remedy: return reconcile.TerminalError(err)
      methods: [TypedReconciler.Reconcile]
      messages: [Request]
      returns: true
      requeues: [Result.Requeue, Result.RequeueAfter]
      stops: [TerminalError]
      reconciles: true
      defaults: {attempts: forever, delay: 5ms, growth: exponential, factor: "2", maxDelay: 1000s, jitter: "false"}
      changes: [ReconcileIDFromContext]
      id: {name: the object's UID and generation}
