# gRPC, Google Cloud, Kubernetes, Temporal and other infrastructure.
libraries:
  - name: gRPC
    module: google.golang.org/grpc
    packages: [google.golang.org/grpc, google.golang.org/grpc/health/grpc_health_v1]
    reach: remote
    grpc: true
    calls:
      - {names: [Dial*, NewClient, HealthClient.Check], effect: probe}
      - {names: [Server.*, ClientConn.Close], reach: local}
    retry:
      # By itself it repeats only what the server did not process; an interceptor or a service config can add attempts.
      builtIn: true
      channel: true
      defaults: {attempts: "1", delay: 50ms, growth: constant, jitter: "true"} # the pause is that of go-grpc-middleware
      options:
        - {names: [WithDefaultServiceConfig], sets: {serviceConfig: $1}}
        - {names: [WithUnaryInterceptor, WithChainUnaryInterceptor], sets: {interceptors: $1}, adds: true}
      on: &unavailable [reset, refused, "429", "502", "503"]

  - name: gRPC, local packages
    module: google.golang.org/grpc
    packages: [google.golang.org/grpc/codes, google.golang.org/grpc/status, google.golang.org/grpc/metadata]
    reach: pure
    calls:
      - {names: [AppendToOutgoingContext], header: 2}
      - {names: [Pairs, New, MD.Set, MD.Append], header: 1}

  - name: go-grpc-middleware retry
    module: github.com/grpc-ecosystem/go-grpc-middleware/v2
    packages: [github.com/grpc-ecosystem/go-grpc-middleware/retry, github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry]
    reach: pure
    retry:
      builtIn: true
      channel: true
      defaults: {attempts: "1", delay: 50ms, growth: constant, jitter: "true"}
      options:
        - {names: [WithMax], sets: {attempts: $1}, zero: once}
        - {names: [Disable], sets: {attempts: "1"}}
        - {names: [WithCodes], sets: {retryOn: $1}}
        - {names: [WithRetriable], sets: {retryIf: $1}}
        - {names: [WithBackoff], sets: {growth: "?", delay: "?"}}
      on: *unavailable

  - name: Connect
    module: connectrpc.com/connect
    packages: [connectrpc.com/connect]
    reach: pure
    calls:
      - {names: [Client.Call*, "*ForClient.*"], reach: remote}

  - name: Google Cloud Pub/Sub
    module: cloud.google.com/go/pubsub/v2
    packages: [cloud.google.com/go/pubsub, cloud.google.com/go/pubsub/v2]
    reach: remote
    grpc: true
    calls:
      - {names: [Topic.Publish, Publisher.Publish], effect: write, harm: publish twice, key: {none: true}, deferred: true}
      - {names: ["*.Exists"], effect: probe}
    retry:
      builtIn: true
      defaults: {attempts: forever, elapsed: 1m}
      on: [timeout, reset, refused, "409", "429", "500", "502", "503", "504"]

  - name: Google Cloud Tasks
    module: cloud.google.com/go/cloudtasks
    packages: [cloud.google.com/go/cloudtasks/apiv2*]
    calls:
      - {names: [Client.CreateTask], effect: write, harm: enqueue the task twice, key: {field: Name, manual: true}}

  - name: Google Cloud Firestore
    module: cloud.google.com/go/firestore
    packages: [cloud.google.com/go/firestore]
    calls:
      - {names: [CollectionRef.Add], effect: write, harm: insert the document twice, key: {none: true}}
      - {names: [CollectionRef.NewDoc], reach: pure, effect: fresh}
      - {names: [DocumentRef.Create, DocumentRef.Set], effect: idempotent}
      - {names: [Client.RunTransaction], effect: commit, transaction: true}
      - {names: [DocumentSnapshot.*], reach: pure}
    retry:
      defaults: {attempts: "5", delay: 1s, growth: exponential, factor: "2", maxDelay: 30s, jitter: "true"}
      options:
        - {names: [MaxAttempts], sets: {attempts: $1}}
      runners:
        - {names: [Client.RunTransaction], protocol: transaction, op: 2, sets: {context: $1}}

  - name: Google Cloud Spanner
    module: cloud.google.com/go/spanner
    packages: [cloud.google.com/go/spanner]
    retry:
      defaults: {attempts: forever, delay: 20ms, growth: exponential, factor: "1.3", maxDelay: 32s, jitter: "true"}
      runners:
        - {names: [Client.ReadWriteTransaction*], protocol: transaction, op: 2, sets: {context: $1}}

  - name: Google Cloud Storage
    module: cloud.google.com/go/storage
    packages: [cloud.google.com/go/storage]
    reach: remote
    calls:
      - {names: ["*Handle.Attrs"], effect: probe}
      - {names: [ObjectHandle.New*Reader, Reader.*], effect: read}
      - {names: [Writer.*, Copier.Run], effect: idempotent}
    errors:
      - {names: [ErrObjectNotExist, ErrBucketNotExist], class: absent}
      - {names: [ShouldRetry], matches: &transient [timeout, reset, refused, "429", "500", "502", "503", "504"]}

  - name: Google Cloud
    module: cloud.google.com/go/storage
    packages: [cloud.google.com/go/...]
    reach: remote
    grpc: true
    calls:
      - {names: ["*.Get*", "*.List*", "*Iterator.Next"], effect: read}
      - {names: ["*.Update*", "*.Delete*"], effect: idempotent}
      - {names: [New*Client], effect: probe}

  - name: gax-go errors
    module: github.com/googleapis/gax-go/v2
    packages: [github.com/googleapis/gax-go/v2/apierror]
    reach: pure
    errors:
      - {names: [APIError], status: HTTPCode}

  - name: Firebase Cloud Messaging
    module: firebase.google.com/go/v4
    packages: [firebase.google.com/go/v4/messaging]
    reach: remote
    calls:
      - {names: ["*.Send*DryRun"], effect: read}
      - {names: ["*.Send*"], effect: write, harm: send the notification twice, key: {none: true}}
    errors:
      - {names: [IsUnavailable], matches: ["503"]}
      - {names: [IsInternal], matches: ["500"]}
      - {names: [IsQuotaExceeded], matches: ["429"]}
      - {names: [IsInvalidArgument], matches: ["400"]}
      - {names: [IsUnregistered, IsSenderIDMismatch], class: permanent}

  - name: Kubernetes API errors
    module: k8s.io/apimachinery
    packages: [k8s.io/apimachinery/pkg/api/errors, k8s.io/apimachinery/pkg/util/net]
    reach: pure
    errors:
      - {names: [IsConflict], matches: ["409"]}
      - {names: [IsAlreadyExists, IsResourceExpired, IsGone], class: contention}
      - {names: [IsNotFound], class: absent}
      - {names: [IsBadRequest], matches: ["400"]}
      - {names: [IsUnauthorized], matches: ["401"]}
      - {names: [IsForbidden], matches: ["403"]}
      - {names: [IsInvalid], matches: ["422"]}
      - {names: [IsTooManyRequests], matches: ["429"]}
      - {names: [IsInternalError, IsServerTimeout, IsUnexpectedServerError], matches: ["500"]}
      - {names: [IsServiceUnavailable], matches: ["503"]}
      - {names: [IsTimeout], matches: [timeout, "504"]}
      - {names: [IsConnectionReset, IsProbableEOF, IsHTTP2ConnectionLost], matches: [reset]}
      - {names: [IsConnectionRefused], matches: [refused]}

  - {name: Kubernetes API machinery, module: k8s.io/apimachinery, packages: [k8s.io/apimachinery/pkg/...], reach: pure}

  # Its own retries need a Retry-After from the server, so that they seldom multiply a caller's.
  - name: Kubernetes clients
    module: k8s.io/client-go
    packages: [k8s.io/client-go/kubernetes/typed/*/*, k8s.io/client-go/dynamic, k8s.io/client-go/discovery, sigs.k8s.io/controller-runtime/pkg/client]
    reach: remote
    versioned: true
    calls:
      - {names: ["*Interface.Create", Writer.Create], effect: write, harm: create the object twice, when: [GenerateName], key: {none: true}}
      - {names: ["*.ServerVersion"], effect: probe}
      - {names: ["*.Get*", "*.List"], effect: read}
      - {names: ["*.Update*", "*.Delete*", "*.Apply*"], effect: idempotent}
      - {names: [Ignore*, NewForConfig*], reach: pure}

  - name: Kubernetes exec
    module: k8s.io/client-go
    packages: [k8s.io/client-go/tools/remotecommand]
    calls:
      - {names: [Executor.Stream*], effect: blunt}

  - name: Temporal client
    module: go.temporal.io/sdk
    packages: [go.temporal.io/sdk/client]
    reach: remote
    calls:
      - {names: [Client.ExecuteWorkflow], effect: write, harm: start the workflow twice, key: {field: ID}}
      - {names: [Client.SignalWorkflow], effect: write, harm: send the signal twice, key: {none: true}}
      - {names: [Dial*, Client.CheckHealth], effect: probe}
      - {names: [Client.Get*, Client.List*, Client.Describe*, Client.Query*, Client.Count*], effect: read}
    retry:
      builtIn: true
      defaults: {attempts: forever, elapsed: 1m}
      on: [reset, refused, "409", "429", "502", "503"]

  # The server runs an activity again even when no policy is given.
  - name: Temporal activities
    module: go.temporal.io/sdk
    packages: [go.temporal.io/sdk/workflow, go.temporal.io/sdk/temporal, go.temporal.io/sdk/worker, go.temporal.io/sdk/internal]
    calls:
      - {names: [ExecuteActivity, ExecuteLocalActivity], deferred: true}
    retry:
      # Options travel in the context. Where they cannot be seen, nothing is said of the limit.
      defaults: {attempts: "?", delay: 1s, growth: exponential, factor: "2", maxDelay: 100s, jitter: "?"}
      options:
        - {names: [ActivityOptions], sets: {attempts: forever}}
        # A local activity always has a time limit.
        - {names: [LocalActivityOptions], sets: {attempts: forever, elapsed: "?"}}
        - {names: [WithScheduleToCloseTimeout], sets: {elapsed: $2}}
      fields:
        - {names: [RetryPolicy.MaximumAttempts], sets: {attempts: $1}, zero: forever}
        - {names: [RetryPolicy.InitialInterval], sets: {delay: $1}, zero: default}
        - {names: [RetryPolicy.BackoffCoefficient], sets: {factor: $1}, zero: default}
        - {names: [RetryPolicy.MaximumInterval], sets: {maxDelay: $1}, zero: default}
        - {names: [RetryPolicy.NonRetryableErrorTypes], sets: {stopOn: $1}}
        - {names: [ActivityOptions.ScheduleToCloseTimeout], sets: {elapsed: $1}}
      strategies: [ActivityOptions.RetryPolicy, LocalActivityOptions.RetryPolicy]
      runners:
        - {names: [ExecuteActivity, ExecuteLocalActivity], protocol: error, op: 2}
      markers:
        - {names: [NewNonRetryableApplicationError], mark: stop, bare: true, type: 2}
        - {names: [NewApplicationErrorWithOptions], mark: stop, bare: true, type: 2, if: NonRetryable}
        - {names: [NewApplicationError, NewApplicationErrorWithCause], mark: typed, type: 2}
    queue:
      name: Temporal
      remedy: return a non-retryable error from the activity, unwrapped
      limiting: set MaximumAttempts or ScheduleToCloseTimeout
      names: ["*.RegisterActivityWithOptions"]
      numbers: [ActivityInfo.Attempt]
      changes: [ActivityInfo.TaskToken, ActivityInfo.StartedTime, ActivityInfo.Deadline]
      id:
        name: the IDs of the workflow's run and of the activity
        code: activityKey(@ctx)
        helper: |
          // activityKey returns an idempotency key that is the same on every attempt of an activity.
          func activityKey(ctx $context.Context) string {
          	info := ${go.temporal.io/sdk/activity}.GetInfo(ctx)
          	return info.WorkflowExecution.RunID + "-" + info.ActivityID
          }
      stop: '${go.temporal.io/sdk/temporal}.NewNonRetryableApplicationError("another attempt cannot help", "Permanent", @err)'

  - name: etcd, transactional memory
    module: go.etcd.io/etcd/client/v3
    packages: [go.etcd.io/etcd/client/v3/concurrency]
    retry:
      defaults: {attempts: forever, growth: none}
      runners:
        - {names: [NewSTM], protocol: transaction, op: 2}
        - {names: [NewSTMRepeatable, NewSTMSerializable, NewSTMReadCommitted], protocol: transaction, op: 3, sets: {context: $1}}

  - name: etcd
    module: go.etcd.io/etcd/client/v3
    packages: [go.etcd.io/etcd/client/v3/...]
    reach: remote
    grpc: true
    calls:
      - {names: [New, NewSession, Maintenance.Status, Mutex.*Lock, Election.Campaign], effect: probe}
      - {names: [KV.Get], effect: read}
      - {names: [KV.Put, KV.Delete], effect: idempotent}

  - name: Vault
    module: github.com/hashicorp/vault/api
    packages: [github.com/hashicorp/vault/api]
    reach: remote
    calls:
      - {names: [Sys.Health*, Sys.SealStatus*], effect: probe}
      - {names: [Logical.Read*, Logical.List*, KV*.Get*], effect: read}
      - {names: [NewClient, Parse*], reach: pure}
    retry:
      builtIn: true
      defaults: {retries: "2"}
      options:
        - {names: [Client.SetMaxRetries], sets: {retries: $1}}
      fields:
        - {names: [Config.MaxRetries], sets: {retries: $1}}
      on: *transient
