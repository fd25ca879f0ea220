# Kafka's idempotent producer covers a client's own resends, never a second call.
libraries:
  # Its count of retries is a field of an unnamed struct, which no entry can name; so they are left out.
  - name: sarama
    module: github.com/IBM/sarama
    packages: [github.com/IBM/sarama, github.com/Shopify/sarama]
    reach: remote
    calls:
      - {names: [SyncProducer.SendMessage*], effect: write, harm: publish twice, key: {none: true}}
      - {names: [NewClient, New*Producer, NewConsumer, NewConsumerGroup, NewClusterAdmin], effect: probe}
      - {names: [Config.Validate, ParseKafkaVersion], reach: pure}
    errors:
      - {names: [ErrOutOfBrokers, ErrNotConnected], matches: [refused]}
      - {names: [ErrRequestTimedOut], matches: [timeout]}
      - {names: [ErrLeaderNotAvailable, ErrNotLeaderForPartition, ErrNotEnoughReplicas, ErrRebalanceInProgress], class: transient}
      - {names: [ErrUnknownTopicOrPartition], class: absent}
      - {names: [ErrMessageSizeTooLarge, Err*AuthorizationFailed, ErrClosed*], class: permanent}

  - name: kafka-go
    module: github.com/segmentio/kafka-go
    packages: [github.com/segmentio/kafka-go]
    reach: remote
    calls:
      - {names: [Writer.WriteMessages], effect: write, harm: publish twice, key: {none: true}}
      - {names: [Reader.CommitMessages], effect: idempotent}
      - {names: [Dial*, Dialer.Dial*], effect: probe}
    errors:
      - {names: [RequestTimedOut, Error.Timeout], matches: [timeout]}
      - {names: [LeaderNotAvailable, NotLeaderForPartition, NotEnoughReplicas, RebalanceInProgress], class: transient}
      - {names: [Error.Temporary], class: transient, ambiguous: true}
      - {names: [UnknownTopicOrPartition], class: absent}
      - {names: [MessageSizeTooLarge, MessageTooLargeError, "*AuthorizationFailed"], class: permanent}
    retry:
      builtIn: true
      # Only a Writer retries, so the count goes with that type.
      defaults: {attempts: "1"}
      options:
        - {names: [Writer, WriterConfig], sets: {attempts: "10"}}
      fields:
        - {names: [Writer.MaxAttempts, WriterConfig.MaxAttempts], sets: {attempts: $1}, zero: default, negative: default}
      on: &broken [timeout, reset, refused]

  - name: franz-go
    module: github.com/twmb/franz-go
    packages: [github.com/twmb/franz-go/pkg/kgo, github.com/twmb/franz-go/pkg/kerr]
    reach: remote
    calls:
      - {names: [Client.ProduceSync], effect: write, harm: publish twice, key: {none: true}, deferred: true}
      - {names: [Client.Commit*], effect: idempotent}
      - {names: [Client.Ping], effect: probe}
      - {names: [NewClient], reach: pure}
    errors:
      - {names: [IsRetriable], class: transient, ambiguous: true}
    retry:
      builtIn: true
      only: [Client.Produce*]
      defaults: {attempts: forever}
      options:
        - {names: [RecordRetries], sets: {retries: $1}}
        - {names: [RecordDeliveryTimeout], sets: {elapsed: $1}}
      on: *broken

  - name: NATS
    module: github.com/nats-io/nats.go
    packages: [github.com/nats-io/nats.go]
    reach: remote
    calls:
      - {names: [JetStream.Publish, JetStream.PublishMsg], effect: write, harm: publish twice, key: {option: MsgId}}
      - {names: [MsgId, ExpectLastSequence*], reach: pure, keyFrom: 1}
      - {names: [Header.Set, Header.Add], reach: pure, header: 1}
      - {names: [Connect, Options.Connect], effect: probe}
      - {names: [Msg.Ack*, Msg.Nak*, Msg.Term], effect: idempotent}
    errors:
      - {names: [ErrTimeout], matches: [timeout]}
      - {names: [ErrNoResponders, ErrNoStreamResponse, ErrNoServers, ErrConnectionClosed, ErrConnectionReconnecting], matches: [refused]}
      - {names: [APIError], matches: ["500", "503"]} # only JetStream returns it
      - {names: [ErrMaxPayload, ErrBadSubject, ErrAuthorization], class: permanent}

  - name: NATS JetStream
    module: github.com/nats-io/nats.go
    packages: [github.com/nats-io/nats.go/jetstream]
    reach: remote
    calls:
      - {names: [Publisher.Publish, Publisher.PublishMsg], effect: write, harm: publish twice, key: {option: WithMsgID}}
      - {names: [WithMsgID, WithExpectLastSequence*], reach: pure, keyFrom: 1}
      - {names: [KeyValue.Get*], effect: read}
      - {names: [KeyValue.Put*, "*.CreateOrUpdate*", Msg.*Ack, Msg.Nak*], effect: idempotent}
    errors:
      - {names: [ErrNoStreamResponse], matches: [refused]}
      - {names: [ErrKeyExists], class: contention}
    retry:
      builtIn: true
      only: [Publisher.Publish*]
      defaults: {retries: "2"}
      options:
        - {names: [WithRetryAttempts], sets: {retries: $1}}
      on: [refused]

  - name: AMQP
    module: github.com/rabbitmq/amqp091-go
    packages: [github.com/rabbitmq/amqp091-go, github.com/streadway/amqp]
    reach: remote
    calls:
      # Only a consumer can deduplicate by MessageId.
      - {names: [Channel.Publish*], effect: write, harm: publish twice, unless: [MessageId], key: {none: true}}
      - {names: [Dial*, Connection.Channel], effect: probe}
      - {names: [Channel.*Declare, Channel.*Bind, Channel.Qos], effect: idempotent}
    errors:
      - {names: [ErrClosed], matches: [refused]}
      - {names: [ErrCredentials, ErrSASL, ErrVhost], class: permanent}
      # Its Code is AMQP's, not an HTTP status.
      - {names: [Error], matches: [reset, refused]}

  - name: MQTT
    module: github.com/eclipse/paho.mqtt.golang
    packages: [github.com/eclipse/paho.mqtt.golang]
    reach: remote
    calls:
      - {names: [Client.Connect], effect: probe, deferred: true}
      - {names: [Client.Publish, Client.Subscribe*], deferred: true}

  - name: asynq
    module: github.com/hibiken/asynq
    packages: [github.com/hibiken/asynq]
    reach: remote
    calls:
      - {names: [Client.Enqueue*], effect: write, harm: enqueue the task twice, key: {option: TaskID}}
      - {names: [TaskID, Unique], reach: pure, keyFrom: 1}
    errors:
      - {names: [ErrTaskIDConflict, ErrDuplicateTask], class: contention}
