# General-purpose clients.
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
      - {names: [FromRequest], reach: pure} # it gives the same request, and chooses no settings

  - name: hashicorp/go-retryablehttp, from v0.6.7
    module: github.com/hashicorp/go-retryablehttp
    packages: [github.com/hashicorp/go-retryablehttp]
    versions: {from: v0.6.7}
    retry: &retryable
      defaults: {retries: "4", delay: 1s, growth: exponential, factor: "2", maxDelay: 30s, jitter: "false", retryAfter: "true", zeroCap: none}
      options:
        - {names: [DefaultBackoff], sets: {growth: exponential, jitter: "false", retryAfter: "true"}}
        - {names: [LinearJitterBackoff], sets: {growth: linear, jitter: "true", spread: upToCap, retryAfter: "false"}}
        - {names: [RateLimitLinearJitterBackoff], sets: {growth: linear, jitter: "true", spread: upToCap, retryAfter: "true"}}
      fields:
        - {names: [Client.RetryMax], sets: {retries: $1}}
        - {names: [Client.RetryWaitMin], sets: {delay: $1}}
        - {names: [Client.RetryWaitMax], sets: {maxDelay: $1}}
        - {names: [Client.CheckRetry], sets: {retryIf: $1}}
        - {names: [Client.Backoff], sets: {delayFunc: $1}}
        - {names: [Client.RequestLogHook], sets: {hooks: $1}, adds: true}
      runners:
        - {names: [Client.Do, Client.Get, Client.Head, Client.Post*, Get, Head, Post*, RoundTripper.RoundTrip], protocol: request}
      on: [timeout, reset, refused, "429", "500", "502", "503", "504"]
      policies: [DefaultRetryPolicy, ErrorPropagatedRetryPolicy]
      rewinds: true

  - name: hashicorp/go-retryablehttp, before v0.6.7
    module: github.com/hashicorp/go-retryablehttp
    packages: [github.com/hashicorp/go-retryablehttp]
    versions: {before: v0.6.7}
    retry:
      <<: *retryable
      defaults: {retries: "4", delay: 1s, growth: exponential, factor: "2", maxDelay: 30s, jitter: "false", zeroCap: none}
      options:
        - {names: [DefaultBackoff], sets: {growth: exponential, jitter: "false"}}
        - {names: [LinearJitterBackoff], sets: {growth: linear, jitter: "true", spread: upToCap}}
      on: [timeout, reset, refused, "500", "502", "503", "504"]
      policies: [DefaultRetryPolicy]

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
      - {names: [Request.SetFileReader], setsBody: 3}
      - {names: [Request.SetMultipartField], setsBody: 4}
    retry:
      defaults: {retries: "0", delay: 100ms, growth: exponential, factor: "2", maxDelay: 2s, jitter: "true", spread: scaled, zeroCap: constant}
      options:
        - {names: [Client.SetRetryCount], sets: {retries: $1}, negative: never}
        - {names: [Client.SetRetryWaitTime], sets: {delay: $1}}
        - {names: [Client.SetRetryMaxWaitTime], sets: {maxDelay: $1}}
        - {names: [Client.SetRetryAfter], sets: {retryAfter: "true"}}
        - {names: [Client.AddRetryCondition, Request.AddRetryCondition], sets: {retryIf: $1}, adds: true}
        - {names: [Client.OnBeforeRequest, Client.SetPreRequestHook], sets: {hooks: $1}, adds: true}
        - {names: [Client.AddRetryAfterErrorCondition], sets: {retryOn: 400+}, adds: true}
        - {names: [Request.SetContext], sets: {context: $1}}
        - {names: [Client.SetContentLength, Request.SetContentLength], sets: {buffers: $1}}
        - {names: [Client.SetRetryResetReaders], sets: {seeksParts: $1}}
        - &parts {names: [Request.SetFileReader, Request.SetMultipartField], sets: {multipart: "true"}}
      fields:
        - {names: [Client.RetryCount], sets: {retries: $1}, negative: never}
        - {names: [Client.RetryWaitTime], sets: {delay: $1}}
        - {names: [Client.RetryMaxWaitTime], sets: {maxDelay: $1}}
        - {names: [Client.RetryResetReaders], sets: {seeksParts: $1}}
      runners: &restyRunners
        - names: [Request.Get, Request.Head, Request.Options, Request.Post, Request.Put, Request.Patch, Request.Delete, Request.Execute, Request.Send]
          protocol: request
      on: [timeout, reset, refused]
      unanswered: [Response.StatusCode, Response.IsSuccess, Response.IsError]

  - name: resty v3
    module: resty.dev/v3
    packages: [resty.dev/v3]
    versions: {from: v3.0.0-rc.1}
    reach: pure
    calls: *resty
    errors:
      - {names: [RetryConditionStatus5XX], matches: ["500", "502", "503", "504"]}
      - {names: [RetryConditionStatusTooManyRequests], matches: ["429"]}
      - {names: [RetryConditionStatusZero], matches: [timeout, reset, refused, opaque]}
    retry: &resty3
      defaults: {retries: "0", delay: 100ms, growth: exponential, factor: "2", maxDelay: 2s, jitter: "true", retryAfter: "true", safeMethods: "true",
        spread: upToCap, keepsDefault: "true", seeks: "true", seeksParts: "true"}
      options:
        - {names: [Client.SetRetryCount, Request.SetRetryCount], sets: {retries: $1}}
        - {names: [Client.SetRetryWaitTime, Request.SetRetryWaitTime], sets: {delay: $1}}
        - {names: [Client.SetRetryMaxWaitTime, Request.SetRetryMaxWaitTime], sets: {maxDelay: $1}}
        - {names: ["*.SetRetry*Strategy"], sets: {delay: "?", growth: "?", jitter: "?"}}
        - {names: ["*.Set*AllowNonIdempotent*"], sets: {anyMethod: $1}}
        - {names: ["*.AddRetryConditions"], sets: {retryIf: $1}, adds: true}
        - {names: [Client.AddRequestMiddleware], sets: {hooks: $1}, adds: true}
        - {names: [Request.SetRetryConditions], sets: {retryIf: $1}}
        - {names: ["*.SetRetryDefaultConditions"], sets: {keepsDefault: $1}}
        - *parts
        - {names: [Client.SetContext, Request.SetContext, Request.WithContext], sets: {context: $1}}
      runners: *restyRunners
      on: [timeout]
      unanswered: [Response.StatusCode, Response.IsStatus*]

  - name: resty v3, betas
    module: resty.dev/v3
    packages: [resty.dev/v3]
    versions: {before: v3.0.0-rc.1}
    reach: pure
    calls: *resty
    retry:
      <<: *resty3
      on: [timeout, "429", "500", "502", "503", "504"]
      unanswered: [Response.StatusCode, Response.IsSuccess, Response.IsError]

  - name: fasthttp
    module: github.com/valyala/fasthttp
    packages: [github.com/valyala/fasthttp]
    reach: pure
    calls:
      - {names: [Get*, "*Client.Get*"], reach: remote, effect: read}
      - {names: [Do*, Post, "*Client.Do*", "*Client.Post"], reach: remote}
      - {names: [Dial*], reach: remote, effect: probe}
    errors:
      - {names: [ErrTimeout], matches: [timeout]}
      - {names: [ErrConnectionClosed], matches: [reset]}
      - {names: [ErrDialTimeout, ErrNoFreeConns], matches: [refused]}

  - name: WebSocket clients
    module: github.com/gorilla/websocket
    packages: [github.com/gorilla/websocket, github.com/coder/websocket/..., golang.org/x/net/websocket]
    reach: remote
    calls:
      - {names: [Dial*, Dialer.Dial*, Conn.Ping], effect: probe}

  - name: golang.org/x/oauth2
    module: golang.org/x/oauth2
    packages: [golang.org/x/oauth2/...]
    reach: remote
    calls:
      - {names: ["*.Token", Config.Exchange], effect: read}
      - {names: ["*FromJSON*"], reach: pure}

  - name: golang.org/x/crypto/ssh
    module: golang.org/x/crypto
    packages: [golang.org/x/crypto/ssh]
    reach: remote
    calls:
      - {names: [Dial, NewClientConn, Client.Dial*], effect: probe}
      - {names: [Session.Run, Session.Start, Session.Wait, Session.*Output], effect: blunt}
      - {names: [Parse*, Marshal*, NewSigner*, NewPublicKey], reach: pure}
