# Libraries that run a callback again, or that a loop consults.
libraries:
  # To v4, the time limit belongs to the exponential policy.
  - name: cenkalti/backoff v4
    module: github.com/cenkalti/backoff/v4
    packages: [github.com/cenkalti/backoff/v4]
    versions: {from: v4.1.0}
    reach: pure
    retry: &cenkalti4
      defaults: {attempts: forever, elapsed: 15m, delay: 500ms, growth: exponential, factor: "1.5", maxDelay: 1m, jitter: "true", stop: "-1",
        spread: scaled, shrinks: "true", zeroCap: none, zeroFactor: none}
      options:
        - {names: [WithMaxRetries], sets: {retries: $2}}
        - &withContext {names: [WithContext], sets: {context: $2}}
        - &newConstant {names: [NewConstantBackOff], sets: {delay: $1, growth: constant, jitter: "false", elapsed: "0"}}
        - &zero {names: [ZeroBackOff], sets: {delay: "0", growth: none, jitter: "false", elapsed: "0"}}
        - &stop {names: [StopBackOff], sets: {attempts: "1"}}
        - {names: [WithMaxElapsedTime], sets: {elapsed: $1}}
        - {names: [WithInitialInterval], sets: {delay: $1}}
        - {names: [WithMultiplier], sets: {factor: $1}}
        - {names: [WithMaxInterval], sets: {maxDelay: $1}}
        - {names: [WithRandomizationFactor], sets: {jitter: $1}}
      fields:
        - &initial {names: [ExponentialBackOff.InitialInterval], sets: {delay: $1}}
        - &multiplier {names: [ExponentialBackOff.Multiplier], sets: {factor: $1}}
        - &maxInterval {names: [ExponentialBackOff.MaxInterval], sets: {maxDelay: $1}}
        - &random {names: [ExponentialBackOff.RandomizationFactor], sets: {jitter: $1}}
        - &maxElapsed {names: [ExponentialBackOff.MaxElapsedTime], sets: {elapsed: $1}}
        - {names: [ExponentialBackOff.Stop], sets: {stop: $1}}
        - &interval {names: [ConstantBackOff.Interval], sets: {delay: $1, growth: constant, jitter: "false", elapsed: "0"}}
      runners:
        - {names: [Retry*], protocol: error, op: 1}
      markers:
        - {names: [Permanent, PermanentError], mark: stop}
      steppers:
        - {names: ["*.NextBackOff"], role: next}
        - {names: ["*.Reset"], role: reset}

  - name: cenkalti/backoff v4, before v4.1.0
    module: github.com/cenkalti/backoff/v4
    packages: [github.com/cenkalti/backoff/v4]
    versions: {before: v4.1.0}
    reach: pure
    retry:
      <<: *cenkalti4
      options: [{names: [WithMaxRetries], sets: {retries: $2}}, *withContext, *newConstant, *zero, *stop]
      markers: &barePermanent
        - {names: [Permanent, PermanentError], mark: stop, bare: true}

  - name: cenkalti/backoff v2, v3
    module: github.com/cenkalti/backoff/v3
    packages: [github.com/cenkalti/backoff, github.com/cenkalti/backoff/v3]
    reach: pure
    retry:
      <<: *cenkalti4
      options: [{names: [WithMaxRetries], sets: {retries: $2}, zero: forever}, *withContext, *newConstant, *zero, *stop]
      fields: [*initial, *multiplier, *maxInterval, *random, *maxElapsed, *interval]
      markers: *barePermanent

  # From v5, it belongs to Retry.
  - name: cenkalti/backoff v5 to v7
    module: github.com/cenkalti/backoff/v5
    packages: [github.com/cenkalti/backoff/v5, github.com/cenkalti/backoff/v6, github.com/cenkalti/backoff/v7]
    reach: pure
    retry:
      # An interval that has fallen to zero starts again from the first.
      defaults: {attempts: forever, elapsed: 15m, delay: 500ms, growth: exponential, factor: "1.5", maxDelay: 1m, jitter: "true", stop: "-1",
        spread: scaled, shrinks: "true", zeroCap: constant}
      options:
        - {names: [WithMaxTries], sets: {attempts: $1}, zero: forever}
        - {names: [WithMaxElapsedTime], sets: {elapsed: $1}}
        - {names: [NewConstantBackOff], sets: {delay: $1, growth: constant, jitter: "false"}}
        - {names: [ZeroBackOff], sets: {delay: "0", growth: none, jitter: "false"}}
        - *stop
      fields: [*initial, *multiplier, *maxInterval, *random,
        {names: [ConstantBackOff.Interval], sets: {delay: $1, growth: constant, jitter: "false"}}]
      runners:
        - {names: [Retry], protocol: error, op: 2, sets: {context: $1}}
      markers:
        - {names: [Permanent, PermanentError], mark: stop}
        - {names: [RetryAfter, RetryAfterError], mark: after}
      steppers:
        - {names: [ExponentialBackOff.NextBackOff, ConstantBackOff.NextBackOff, ZeroBackOff.NextBackOff], role: delays}
        - {names: ["*.NextBackOff"], role: next}
        - {names: ["*.Reset"], role: reset}

  - name: avast/retry-go v4
    module: github.com/avast/retry-go/v4
    packages: [github.com/avast/retry-go/v4]
    versions: {from: v4.3.4}
    reach: pure
    retry: &avast4
      defaults: {attempts: "10", delay: 100ms, growth: exponential, factor: "2", maxDelay: "0", jitter: "true"}
      options:
        - &attempts {names: [Attempts], sets: {attempts: $1}, zero: forever}
        - {names: [UntilSucceeded], sets: {attempts: forever}}
        - {names: [AttemptsForError], sets: {stopOn: "?"}}
        - &context {names: [Context], sets: {context: $1}}
        - &retryIf {names: [RetryIf], sets: {retryIf: $1}}
        - &delay {names: [Delay], sets: {delay: $1}}
        - &maxDelay {names: [MaxDelay], sets: {maxDelay: $1}}
        - &delayType {names: [DelayType], sets: {delayFunc: $1}}
        - &fixed {names: [FixedDelay], sets: {growth: constant, jitter: "false"}}
        - &doubling {names: [BackOffDelay], sets: {growth: exponential, jitter: "false"}}
        - &randomDelay {names: [RandomDelay], sets: {delay: "?", growth: constant, jitter: "true"}}
        - &combine {names: [CombineDelay], sets: {delay: "?", growth: "?", jitter: "?"}}
        - {names: [FullJitterBackoffDelay], sets: {growth: exponential, jitter: "true"}}
      runners:
        - {names: [Do, DoWithData], protocol: error, op: 1}
      markers:
        - {names: [Unrecoverable], mark: stop, overridden: true}
      needCount: [stopOn]

  - name: avast/retry-go v4.3.3
    module: github.com/avast/retry-go/v4
    packages: [github.com/avast/retry-go/v4]
    versions: {from: v4.3.3, before: v4.3.4}
    reach: pure
    retry: &avast433
      <<: *avast4
      options: [*attempts, {names: [AttemptsForError], sets: {stopOn: "?"}}, *context, *retryIf, *delay, *maxDelay, *delayType, *fixed,
        *doubling, *randomDelay, *combine]
      runners: &avastDo
        - {names: [Do], protocol: error, op: 1}
      markers: &bareUnrecoverable
        - {names: [Unrecoverable], mark: stop, bare: true, overridden: true}
      needCount: [retryIf, stopOn]

  - name: avast/retry-go v4, before v4.3.3
    module: github.com/avast/retry-go/v4
    packages: [github.com/avast/retry-go/v4]
    versions: {before: v4.3.3}
    reach: pure
    retry:
      <<: *avast433
      markers:
        - {names: [Unrecoverable], mark: stop, bare: true, overridden: true, needsCount: true}

  - name: avast/retry-go v3
    module: github.com/avast/retry-go
    packages: [github.com/avast/retry-go]
    reach: pure
    retry:
      <<: *avast4
      options: [{names: [Attempts], sets: {attempts: $1}, zero: never}, *context, *retryIf, *delay, *maxDelay, *delayType, *fixed,
        *doubling, *randomDelay, *combine]
      runners: *avastDo
      markers: *bareUnrecoverable

  - name: avast/retry-go v5
    module: github.com/avast/retry-go/v5
    packages: [github.com/avast/retry-go/v5]
    reach: pure
    retry:
      <<: *avast4
      runners:
        - {names: [Retrier.Do, RetrierWithData.Do], protocol: error, op: 1}
      needCount: []

  - name: sethvargo/go-retry
    module: github.com/sethvargo/go-retry
    packages: [github.com/sethvargo/go-retry]
    reach: pure
    retry:
      defaults: {attempts: forever, maxDelay: "0", jitter: "false"}
      options:
        - {names: [NewConstant], sets: {delay: $1, growth: constant}}
        - {names: [NewExponential], sets: {delay: $1, growth: exponential, factor: "2"}}
        - {names: [NewFibonacci], sets: {delay: $1, growth: exponential, factor: "1.618"}}
        - {names: [WithMaxRetries], sets: {retries: $1}}
        - {names: [WithMaxDuration], sets: {elapsed: $1}, zero: once}
        - {names: [WithCappedDuration], sets: {maxDelay: $1, zeroCap: none}}
        - {names: [With*Jitter*], sets: {jitter: "true"}}
      runners:
        - {names: [Do, DoValue], protocol: optIn, op: 3, sets: {context: $1}}
        - {names: [Constant], protocol: optIn, op: 3, sets: {context: $1, delay: $2, growth: constant}}
        - {names: [Exponential], protocol: optIn, op: 3, sets: {context: $1, delay: $2, growth: exponential, factor: "2"}}
        - {names: [Fibonacci], protocol: optIn, op: 3, sets: {context: $1, delay: $2, growth: exponential, factor: "1.618"}}
      markers:
        - {names: [RetryableError], mark: again}

  - name: buildkite/roko
    module: github.com/buildkite/roko
    packages: [github.com/buildkite/roko]
    reach: pure
    retry:
      stateful: true
      defaults: {attempts: "?", maxDelay: "0", jitter: "false"}
      options:
        - {names: [WithMaxAttempts], sets: {attempts: $1}, zero: default}
        - {names: [TryForever], sets: {attempts: forever, endless: "true"}}
        - {names: [Constant], sets: {delay: $1, growth: constant}}
        - {names: [Exponential, ExponentialSubsecond], sets: {delay: "?", growth: exponential, factor: "?"}}
        - {names: [WithJitter*], sets: {jitter: "true"}}
      runners:
        - {names: [Retrier.Do], protocol: error, op: 1}
        - {names: [Retrier.DoWithContext], protocol: error, op: 2, sets: {context: $1}}
        - {names: [DoFunc*], protocol: error, op: 3, sets: {context: $1}}
      markers:
        - {names: [Retrier.Break], mark: break}
        - {names: [Retrier.SetNextInterval], mark: after}
      steppers:
        - {names: [Retrier.AttemptCount], role: count}

  - name: Kubernetes wait
    module: k8s.io/apimachinery
    packages: [k8s.io/apimachinery/pkg/util/wait]
    reach: pure
    retry:
      defaults: {attempts: forever, growth: constant, jitter: "false", losesCause: "true", spread: scaled, shrinks: "true"}
      fields:
        - {names: [Backoff.Steps], sets: {attempts: $1}}
        - {names: [Backoff.Duration], sets: {delay: $1}}
        - {names: [Backoff.Factor], sets: {growth: exponential, factor: $1}}
        - {names: [Backoff.Jitter], sets: {jitter: $1}}
        - {names: [Backoff.Cap], sets: {maxDelay: $1}}
      runners:
        - {names: [ExponentialBackoff], protocol: condition, op: 2, sets: {capEnds: "true"}}
        - {names: [ExponentialBackoffWithContext], protocol: condition, op: 3, sets: {context: $1, capEnds: "true"}}
        - {names: [Poll, PollImmediate], protocol: condition, op: 3, sets: {delay: $1, elapsed: $2}}
        - {names: [PollWithContext, PollImmediateWithContext], protocol: condition, op: 4, sets: {context: $1, delay: $2, elapsed: $3}}
        - {names: [PollUntilContextTimeout], protocol: condition, op: 5, sets: {context: $1, delay: $2, elapsed: $3}, zero: once}
        - {names: [PollUntilContextCancel], protocol: condition, op: 4, sets: {context: $1, delay: $2}}
        - {names: [PollInfinite, PollImmediateInfinite], protocol: condition, op: 2, sets: {delay: $1}}
        - {names: [PollUntil, PollImmediateUntil], protocol: condition, op: 2, sets: {delay: $1, context: $3}}
        - {names: [Poll*UntilWithContext, Poll*InfiniteWithContext], protocol: condition, op: 3, sets: {context: $1, delay: $2}}
        - {names: [DelayFunc.Until], protocol: condition, op: 4, sets: {context: $1, attempts: forever}}
      steppers:
        - {names: [Backoff.Step], role: delays, spends: Steps}

  - name: Kubernetes client-go retry
    module: k8s.io/client-go
    packages: [k8s.io/client-go/util/retry]
    reach: pure
    retry:
      defaults: {attempts: "?", spread: scaled, shrinks: "true"}
      options:
        - {names: [DefaultRetry], sets: {attempts: "5", delay: 10ms, growth: constant, jitter: "true"}}
        - {names: [DefaultBackoff], sets: {attempts: "4", delay: 10ms, growth: exponential, factor: "5", jitter: "true"}}
      runners:
        - {names: [OnError], protocol: error, op: 3, sets: {retryIf: $2, capEnds: "true"}}
        - {names: [RetryOnConflict], protocol: error, op: 2, sets: {retryOn: "409", capEnds: "true"}}

  - name: grafana/dskit backoff
    module: github.com/grafana/dskit
    packages: [github.com/grafana/dskit/backoff]
    reach: pure
    retry:
      defaults: {attempts: "?", growth: exponential, factor: "2", jitter: "true", spread: scaled, zeroCap: constant}
      options:
        - {names: [New], sets: {context: $1}}
      fields:
        - {names: [Config.MaxRetries], sets: {attempts: $1}, zero: forever, negative: never}
        - {names: [Config.MinBackoff], sets: {delay: $1}}
        - {names: [Config.MaxBackoff], sets: {maxDelay: $1}}
      steppers:
        - {names: [Backoff.Ongoing], role: ongoing}
        - {names: [Backoff.Wait], role: sleeps}
        - {names: [Backoff.NextDelay], role: delays}
        - {names: [Backoff.NumRetries], role: count}
        - {names: [Backoff.Err, Backoff.ErrCause], role: reason}
        - {names: [Backoff.Reset], role: reset}

  - name: jpillora/backoff
    module: github.com/jpillora/backoff
    packages: [github.com/jpillora/backoff]
    reach: pure
    retry:
      defaults: {attempts: forever, delay: 100ms, growth: exponential, factor: "2", maxDelay: 10s, jitter: "false"}
      fields:
        - {names: [Backoff.Min], sets: {delay: $1}, zero: default}
        - {names: [Backoff.Max], sets: {maxDelay: $1}, zero: default}
        - {names: [Backoff.Factor], sets: {factor: $1}, zero: default}
        - {names: [Backoff.Jitter], sets: {jitter: $1}}
      steppers:
        - {names: [Backoff.Duration], role: delays}
        - {names: [Backoff.Attempt], role: count}
        - {names: [Backoff.Reset], role: reset}

  - name: Terraform helper/retry
    module: github.com/hashicorp/terraform-plugin-sdk/v2
    packages: [github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry, github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource]
    retry:
      # A timeout of zero has already expired, so there is always a limit.
      defaults: {attempts: forever, elapsed: "?", delay: 500ms, growth: exponential, factor: "2", maxDelay: 10s, jitter: "false"}
      runners:
        - {names: [RetryContext], protocol: optIn, op: 3, sets: {context: $1, elapsed: $2}, zero: default}
        - {names: [Retry], protocol: optIn, op: 2, sets: {elapsed: $1}, zero: default}
      markers:
        - {names: [RetryableError], mark: again}
        - {names: [NonRetryableError], mark: stop}

  - name: failsafe-go
    module: github.com/failsafe-go/failsafe-go
    packages: [github.com/failsafe-go/failsafe-go, github.com/failsafe-go/failsafe-go/retrypolicy]
    versions: {from: v0.9.0}
    reach: pure
    retry:
      # An executor retries only if one of its policies is a retry policy.
      defaults: {attempts: "1", delay: "0", growth: none, jitter: "false", zeroCap: constant, shrinks: "true"}
      options:
        - {names: [NewBuilder, NewWithDefaults], sets: {attempts: "3"}}
        - {names: [Builder.WithMaxRetries], sets: {retries: $1}, negative: forever}
        - {names: [Builder.WithMaxAttempts], sets: {attempts: $1}, zero: forever, negative: forever}
        - {names: [Builder.WithMaxDuration], sets: {elapsed: $1}}
        - {names: [Builder.WithBudget], sets: {elapsed: "?"}}
        - {names: ["*Builder.WithDelay"], sets: {delay: $1, growth: constant}}
        - {names: [Builder.WithBackoff], sets: {delay: $1, maxDelay: $2, growth: exponential, factor: "2"}}
        - {names: [Builder.WithBackoffFactor], sets: {delay: $1, maxDelay: $2, growth: exponential, factor: $3}}
        - {names: [Builder.WithRandomDelay], sets: {delay: $2, growth: constant, jitter: "true"}}
        - {names: ["*Builder.WithDelayFunc*"], sets: {delay: "?", growth: "?", jitter: "?", retryAfter: "?"}}
        - {names: [Builder.WithJitter*], sets: {jitter: "true"}}
        - {names: ["*Builder.HandleErrors"], sets: {retryOn: $1}, adds: true}
        - {names: ["*Builder.HandleIf"], sets: {retryIf: $1}, adds: true}
        - {names: ["*Builder.HandleErrorTypes"], sets: {retryIf: "?"}, adds: true}
        - {names: [Builder.AbortOnErrors], sets: {stopOn: $1}, adds: true}
        - {names: [Builder.AbortIf], sets: {stopIf: $1}, adds: true}
        - {names: [Builder.AbortOnErrorTypes, Builder.AbortOnResult], sets: {stopIf: "?"}, adds: true}
        - {names: [Executor.WithContext], sets: {context: $1}}
      runners:
        - {names: [Executor.Run*, Executor.Get*], protocol: error, op: 1}

  - name: eapache/go-resiliency
    module: github.com/eapache/go-resiliency
    packages: [github.com/eapache/go-resiliency/retrier]
    reach: pure
    retry:
      defaults: {attempts: "?", delay: "?", growth: "?", maxDelay: "0", jitter: "false"}
      options:
        - {names: [ConstantBackoff], sets: {retries: $1, delay: $2, growth: constant}}
        - {names: [ExponentialBackoff], sets: {retries: $1, delay: $2, growth: exponential, factor: "2"}}
        - {names: [LimitedExponentialBackoff], sets: {retries: $1, delay: $2, growth: exponential, factor: "2", maxDelay: $3, zeroCap: none}}
        - {names: [WhitelistClassifier, BlacklistClassifier], sets: {retryIf: "?"}}
        - {names: [Retrier.WithInfiniteRetry], sets: {attempts: forever}}
        - {names: [Retrier.SetJitter], sets: {jitter: $1}}
      runners:
        - {names: [Retrier.Run], protocol: error, op: 1}
        - {names: [Retrier.RunCtx, Retrier.RunFn], protocol: error, op: 2, sets: {context: $1}}

  - name: Rican7/retry
    module: github.com/Rican7/retry
    packages: [github.com/Rican7/retry/...]
    reach: pure
    retry:
      defaults: {attempts: forever, delay: "0", growth: none, maxDelay: "0", jitter: "false"}
      options:
        # A strategy of the user's can stop on an error that it shares with the operation.
        - {names: [Strategy], sets: {retryIf: "?"}}
        - {names: [Limit], sets: {attempts: $1}}
        - {names: [Wait], sets: {delay: "?", growth: "?"}}
        - {names: [BackoffWithJitter], sets: {jitter: "true"}}
        - {names: [Incremental, Linear], sets: {delay: "?", growth: linear}}
        - {names: [Exponential, BinaryExponential, Fibonacci], sets: {delay: "?", growth: exponential, factor: "?"}}
      runners:
        - {names: [Retry], protocol: error, op: 1}

  - name: samber/lo
    module: github.com/samber/lo
    packages: [github.com/samber/lo]
    retry:
      defaults: {delay: "0", growth: none, jitter: "false"}
      runners:
        - {names: [Attempt], protocol: error, op: 2, sets: {attempts: $1}, zero: forever, negative: forever}
        - {names: [AttemptWhile], protocol: while, op: 2, sets: {attempts: $1}, zero: forever, negative: forever}
        - {names: [AttemptWithDelay], protocol: error, op: 3, sets: &lo {attempts: $1, delay: $2, growth: constant}, zero: forever, negative: forever}
        - {names: [AttemptWhileWithDelay], protocol: while, op: 3, sets: *lo, zero: forever, negative: forever}

  - name: googleapis/gax-go
    module: github.com/googleapis/gax-go/v2
    packages: [github.com/googleapis/gax-go/v2]
    reach: pure
    retry:
      # Invoke retries only with a retryer, and has no count.
      defaults: {attempts: "1", delay: 1s, growth: exponential, factor: "2", maxDelay: 30s, jitter: "true"}
      options:
        - {names: [WithRetry], strategy: 1}
        - {names: [OnCodes], sets: {attempts: forever, retryOn: $1}}
        - {names: [OnHTTPCodes], sets: {attempts: forever, retryOn: $2}}
        - {names: [OnErrorFunc], sets: {attempts: forever, retryIf: $2}}
        - {names: [WithTimeout], sets: {elapsed: $1}}
      fields:
        - {names: [Backoff.Initial], sets: {delay: $1}, zero: default}
        - {names: [Backoff.Max], sets: {maxDelay: $1}, zero: default}
        - {names: [Backoff.Multiplier], sets: {factor: $1}, zero: default}
      runners:
        - {names: [Invoke], protocol: error, op: 2, sets: {context: $1}}
      steppers:
        - {names: [Backoff.Pause], role: delays}
