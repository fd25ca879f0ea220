# General-purpose clients that can be set up to retry.
libraries:
  - name: hashicorp/go-retryablehttp
    module: github.com/hashicorp/go-retryablehttp
    packages: [github.com/hashicorp/go-retryablehttp]
    reach: pure
    calls:
      - {names: [NewRequest], builds: true, methodArg: 1, url: 2, body: 3}
      - {names: [NewRequestWithContext], builds: true, methodArg: 2, url: 3, body: 4}
      - {names: [Client.Do, RoundTripper.RoundTrip], reach: remote, effect: http, request: 1}
      - {names: [Get, Client.Get], reach: remote, effect: http, method: GET, url: 1}
      - {names: [Head, Client.Head], reach: remote, effect: http, method: HEAD, url: 1}
      - {names: [Post, Client.Post], reach: remote, effect: http, method: POST, url: 1, body: 3}
      - {names: [PostForm, Client.PostForm], reach: remote, effect: http, method: POST, url: 1}
      - {names: [Request.SetBody], setsBody: 1}
    retry:
      defaults: {retries: "4", delay: 1s, growth: exponential, factor: "2", maxDelay: 30s, jitter: "false", retryAfter: "true"}
      options:
        - {names: [DefaultBackoff], sets: {growth: exponential, jitter: "false", retryAfter: "true"}}
        - {names: [LinearJitterBackoff], sets: {growth: linear, jitter: "true", retryAfter: "false"}}
        - {names: [RateLimitLinearJitterBackoff], sets: {growth: linear, jitter: "true", retryAfter: "true"}}
      fields:
        - {names: [Client.RetryMax], sets: {retries: $1}}
        - {names: [Client.RetryWaitMin], sets: {delay: $1}}
        - {names: [Client.RetryWaitMax], sets: {maxDelay: $1}}
        - {names: [Client.CheckRetry], sets: {retryIf: $1}}
        - {names: [Client.Backoff], sets: {delayFunc: $1}}
      runners:
        - {names: [Client.Do, Client.Get, Client.Head, Client.Post*, Get, Head, Post*, RoundTripper.RoundTrip], protocol: request}
      on: [timeout, reset, refused, "429", "500", "502", "503", "504"]
      policies: [DefaultRetryPolicy, ErrorPropagatedRetryPolicy]
      rewinds: true

  - name: resty v2
    module: github.com/go-resty/resty/v2
    packages: [github.com/go-resty/resty/v2]
    reach: pure
    calls: &resty
      - {names: [Request.Get], reach: remote, effect: http, method: GET, url: 1}
      - {names: [Request.Head], reach: remote, effect: http, method: HEAD, url: 1}
      - {names: [Request.Options], reach: remote, effect: http, method: OPTIONS, url: 1}
      - {names: [Request.Post], reach: remote, effect: http, method: POST, url: 1}
      - {names: [Request.Put], reach: remote, effect: http, method: PUT, url: 1}
      - {names: [Request.Patch], reach: remote, effect: http, method: PATCH, url: 1}
      - {names: [Request.Delete], reach: remote, effect: http, method: DELETE, url: 1}
      - {names: [Request.Execute], reach: remote, effect: http, methodArg: 1, url: 2}
      - {names: [Request.Send], reach: remote, effect: http}
      - {names: [Request.SetHeader*, Client.SetHeader*], header: 1}
      - {names: [Request.SetBody], setsBody: 1}
    retry:
      defaults: {retries: "0", delay: 100ms, growth: exponential, factor: "2", maxDelay: 2s, jitter: "true"}
      options:
        - {names: [Client.SetRetryCount], sets: {retries: $1}, negative: never}
        - {names: [Client.SetRetryWaitTime], sets: {delay: $1}}
        - {names: [Client.SetRetryMaxWaitTime], sets: {maxDelay: $1}}
        - {names: [Client.SetRetryAfter], sets: {retryAfter: "true"}}
        - {names: [Client.AddRetryCondition, Request.AddRetryCondition], sets: {retryIf: $1}, adds: true}
        - {names: [Client.AddRetryAfterErrorCondition], sets: {retryIf: "?"}, adds: true}
        - {names: [Request.SetContext], sets: {context: $1}}
      runners: &restyRunners
        - names: [Request.Get, Request.Head, Request.Options, Request.Post, Request.Put, Request.Patch, Request.Delete, Request.Execute, Request.Send]
          protocol: request
      on: [timeout, reset, refused]
