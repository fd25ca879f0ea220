libraries:
  - name: AWS SQS and SNS
    module: github.com/aws/aws-sdk-go-v2/service/sqs
    packages: [github.com/aws/aws-sdk-go-v2/service/sqs, github.com/aws/aws-sdk-go-v2/service/sns]
    calls:
      # A MessageDeduplicationId counts as a key by its name. It is no slot to fill, as only FIFO queues and topics accept one.
      - {names: [Client.SendMessage*, Client.Publish*], effect: write, harm: send the message twice, key: {none: true}}
      - {names: [Client.CreateQueue, Client.CreateTopic, Client.Subscribe], effect: idempotent}

  - name: AWS SES
    module: github.com/aws/aws-sdk-go-v2/service/sesv2
    packages: [github.com/aws/aws-sdk-go-v2/service/ses, github.com/aws/aws-sdk-go-v2/service/sesv2]
    calls:
      - {names: [Client.Send*Email], effect: write, harm: send the email twice, key: {none: true}}

  - name: AWS Kinesis, Firehose and EventBridge
    module: github.com/aws/aws-sdk-go-v2/service/kinesis
    packages: [github.com/aws/aws-sdk-go-v2/service/kinesis, github.com/aws/aws-sdk-go-v2/service/firehose, github.com/aws/aws-sdk-go-v2/service/eventbridge]
    calls:
      - {names: [Client.PutRecord*, Client.PutEvents], effect: write, harm: publish twice, key: {none: true}}

  - name: AWS Step Functions
    module: github.com/aws/aws-sdk-go-v2/service/sfn
    packages: [github.com/aws/aws-sdk-go-v2/service/sfn]
    calls:
      - {names: [Client.StartExecution], effect: write, harm: start the execution twice, key: {field: Name}}

  - name: AWS EC2
    module: github.com/aws/aws-sdk-go-v2/service/ec2
    packages: [github.com/aws/aws-sdk-go-v2/service/ec2]
    calls:
      - names: [Client.RunInstances, Client.CreateVolume, Client.CreateFleet, Client.CreateNatGateway, Client.CreateNetworkInterface, Client.CopyImage]
        effect: write
        harm: create it twice
        key: {field: ClientToken, stored: true}
      # The SDK leaves the token of these empty.
      - names: [Client.AllocateHosts, Client.CopyFpgaImage, Client.CreateCapacityReservation, Client.CreateEgressOnlyInternetGateway, Client.CreateFlowLogs, Client.CreateFpgaImage,
          Client.CreateReservedInstancesListing, Client.CreateVpcEndpoint*, Client.ImportImage, Client.ImportSnapshot, Client.PurchaseHostReservation,
          Client.RequestSpotInstances]
        effect: write
        harm: create it twice
        key: {field: ClientToken}
      - {names: [Client.AllocateAddress, Client.CreateVpc, Client.CreateSnapshot, Client.CreateInternetGateway], effect: write, harm: create it twice, key: {none: true}}

  - name: AWS SDK v2, HTTP errors
    module: github.com/aws/smithy-go
    packages: [github.com/aws/smithy-go/transport/http, github.com/aws/aws-sdk-go-v2/aws/transport/http]
    errors:
      - {names: [ResponseError], status: HTTPStatusCode}

  - name: AWS SDK v2, local packages
    module: github.com/aws/aws-sdk-go-v2
    packages: [github.com/aws/aws-sdk-go-v2/aws/arn, github.com/aws/aws-sdk-go-v2/service/*/types, github.com/aws/aws-sdk-go-v2/feature/dynamodb/*,
      github.com/aws/smithy-go/...]
    reach: pure
    errors:
      - {names: [APIError, GenericAPIError], matches: ["400", "401", "403", "404", "409", "422", "429", "500", "502", "503", "504"]}
      - {names: [RequestSendError], matches: [timeout, reset, refused]}
      - {names: [ProvisionedThroughputExceededException, RequestLimitExceeded, LimitExceededException, "*Throttl*Exception", RequestThrottled], matches: ["429"]}
      - {names: [ConditionalCheckFailedException, TransactionCanceledException, TransactionConflictException, ExecutionAlreadyExists], class: contention}
      - {names: [NoSuch*, NotFound, ResourceNotFoundException, QueueDoesNotExist], class: absent}

  - name: AWS DynamoDB, updates
    module: github.com/aws/aws-sdk-go-v2/service/dynamodb
    packages: [github.com/aws/aws-sdk-go-v2/service/dynamodb]
    calls:
      # An update doubles if it adds to what is there, and no condition stops a second one.
      - names: [Client.UpdateItem]
        effect: write
        harm: apply the update twice
        says: &adds {field: UpdateExpression, pattern: '(?i)(^|\s)ADD\s|list_append|[\w)]\s*[-+]\s*[:\w#]'}
        unless: [ConditionExpression]
        key: {none: true}
      - names: [Client.TransactWriteItems]
        effect: write
        harm: apply the update twice
        says: *adds
        unless: [ConditionExpression]
        key: {field: ClientRequestToken, stored: true}
      - {names: [Client.Execute*]}

  - name: AWS DynamoDB
    module: github.com/aws/aws-sdk-go-v2/service/dynamodb
    packages: [github.com/aws/aws-sdk-go-v2/service/dynamodb]
    versions: {from: v1.74.0}
    retry:
      builtIn: true
      defaults: {attempts: "4"}
      fields:
        - {names: [Options.RetryMaxAttempts], sets: {attempts: $1}, zero: default}
      strategies: [Options.Retryer]
      on: &transient [timeout, reset, refused, "429", "500", "502", "503", "504"]

  - name: AWS SDK v2
    module: github.com/aws/aws-sdk-go-v2
    packages: [github.com/aws/aws-sdk-go-v2/...]
    reach: remote
    calls:
      - {names: [Client.Head*, "*Waiter.Wait*"], effect: probe}
      - names: [Client.Get*, Client.List*, Client.Describe*, Client.BatchGet*, Client.TransactGet*, Client.Query, Client.Scan, Client.Search*, "*Paginator.NextPage"]
        effect: read
      - names: [Client.Put*, Client.Delete*, Client.Modify*, Client.Update*, Client.Set*, Client.Tag*, Client.Untag*, Client.BatchWriteItem, Client.Copy*Object, Client.Upload*]
        effect: idempotent
      # With no effect of its own, a call is a write if its input has a token, which the SDK then fills in.
      - {names: [Client.*], key: {stored: true}}
      - {names: [LoadDefaultConfig], reach: local}
    retry:
      builtIn: true
      defaults: {attempts: "3"}
      options:
        - {names: [WithRetryMaxAttempts], sets: {attempts: $1}, zero: default}
        - {names: [AddWithMaxAttempts], sets: {attempts: $2}, zero: forever, negative: forever}
        - {names: [NopRetryer], sets: {attempts: "1"}}
        - {names: [WithRetryer], strategy: 1}
      fields:
        - {names: [Options.RetryMaxAttempts, Config.RetryMaxAttempts, StandardOptions.MaxAttempts], sets: {attempts: $1}, zero: default}
      strategies: [Options.Retryer, Config.Retryer]
      on: *transient

  - name: AWS SDK v1, DynamoDB
    module: github.com/aws/aws-sdk-go
    packages: [github.com/aws/aws-sdk-go/service/dynamodb/...]
    retry: {builtIn: true, defaults: {retries: "10"}, on: *transient}

  - name: AWS SDK v1
    module: github.com/aws/aws-sdk-go
    packages: [github.com/aws/aws-sdk-go/service/*, github.com/aws/aws-sdk-go/service/*/*iface, github.com/aws/aws-sdk-go/service/s3/s3manager]
    reach: remote
    calls:
      - {names: ["*.*Request", "*Input.*", "*Output.*"], reach: pure}
      - {names: [SQS*.SendMessage*, SNS*.Publish*], effect: write, harm: send the message twice, key: {none: true}}
      - {names: [DynamoDB*.UpdateItem*], effect: write, harm: apply the update twice, says: *adds, unless: [ConditionExpression], key: {none: true}}
      - {names: [SES*.Send*Email*], effect: write, harm: send the email twice, key: {none: true}}
      - {names: [Kinesis*.PutRecord*, Firehose*.PutRecord*, EventBridge*.PutEvents*], effect: write, harm: publish twice, key: {none: true}}
      - {names: [EC2*.RunInstances*, EC2*.CreateVolume*], effect: write, harm: create it twice, key: {field: ClientToken, stored: true}}
      - {names: ["*.Head*", "*.WaitUntil*"], effect: probe}
      - {names: ["*.Get*", "*.List*", "*.Describe*", "*.Query*", "*.Scan*", Downloader.Download*], effect: read}
      - {names: ["*.Put*", "*.Delete*", "*.Modify*", Uploader.Upload*], effect: idempotent}
      - {names: ["*.Create*", "*.Run*", "*.Start*"], key: {stored: true}}
    retry: {builtIn: true, defaults: {retries: "3"}, on: *transient}

  - name: AWS SDK v1, configuration and errors
    module: github.com/aws/aws-sdk-go
    packages: [github.com/aws/aws-sdk-go/aws, github.com/aws/aws-sdk-go/aws/awserr, github.com/aws/aws-sdk-go/aws/session, github.com/aws/aws-sdk-go/aws/request]
    errors:
      - {names: [RequestFailure], status: StatusCode}
      - {names: [IsErrorRetryable], matches: [timeout, reset, refused]}
      - {names: [IsErrorThrottle], matches: ["429"]}
    retry:
      builtIn: true
      defaults: {retries: "3"}
      options:
        - {names: [Config.WithMaxRetries], sets: {retries: $1}, negative: default}
      fields:
        - {names: [Config.MaxRetries], sets: {retries: $1}, negative: default}
      strategies: [Config.Retryer]
      on: *transient

  - name: MinIO
    module: github.com/minio/minio-go/v7
    packages: [github.com/minio/minio-go/v7]
    reach: remote
    calls:
      - {names: [Client.BucketExists, Client.StatObject], effect: probe}
      - {names: [Client.Get*, Client.FGetObject, Client.List*], effect: read}
      - {names: [Client.Put*, Client.FPutObject, Client.Remove*, Client.CopyObject, Client.MakeBucket], effect: idempotent}
      - {names: [New], reach: pure}
    retry:
      builtIn: true
      defaults: {attempts: "10"}
      fields:
        - {names: [Options.MaxRetries], sets: {attempts: $1}, zero: default, negative: default}
      on: *transient
