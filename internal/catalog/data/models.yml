# Asking a model again costs money but changes nothing.
libraries:
  - name: OpenAI and Anthropic
    module: github.com/openai/openai-go/v3
    packages: [github.com/openai/openai-go/..., github.com/anthropics/anthropic-sdk-go/...]
    reach: pure
    calls:
      - {names: [BetaThreadMessageService.New, ItemService.New], reach: remote, effect: write, harm: add the message twice, key: {none: true}}
      - names: [BetaThreadRunService.New, BetaThreadService.NewAndRun, FineTuningJobService.New, BatchService.New, "*MessageBatchService.New", VideoService.New]
        reach: remote
        effect: write
        harm: start the job twice
        key: {none: true}
      - {names: ["*Service.NewStreaming"], reach: remote, effect: read, deferred: true}
      - names: ["*CompletionService.New", "*MessageService.New", "*ResponseService.New", EmbeddingService.New, ModerationService.New, "*Service.Get", "*Service.List", "*Service.CountTokens"]
        reach: remote
        effect: read
      - {names: ["*Service.*", Client.*, Stream.Err, "*ToolRunner*.*"], reach: remote}
    retry:
      builtIn: true
      defaults: {retries: "2"}
      options:
        - {names: [WithMaxRetries], sets: {retries: $1}}
      on: [timeout, reset, refused, "409", "429", "500", "502", "503", "504"]

  - name: sashabaranov/go-openai
    module: github.com/sashabaranov/go-openai
    packages: [github.com/sashabaranov/go-openai]
    reach: pure
    calls:
      - {names: [Client.CreateMessage], reach: remote, effect: write, harm: add the message twice, key: {none: true}}
      - {names: [Client.CreateRun, Client.CreateThreadAndRun, Client.CreateFineTuningJob, Client.CreateBatch*], reach: remote, effect: write, harm: start the job twice, key: {none: true}}
      - {names: [Client.Create*Completion*, Client.CreateResponse*, Client.CreateEmbeddings, Client.CreateTrans*, Client.Moderations, Client.List*, Client.Get*], reach: remote, effect: read}
      - {names: [Client.*, "*.Recv*"], reach: remote}
    errors:
      - {names: [APIError, RequestError], status: HTTPStatusCode}

  - name: Google Gen AI
    module: google.golang.org/genai
    packages: [google.golang.org/genai]
    reach: remote
    calls:
      - {names: [Models.GenerateVideos*, Batches.Create*, Tunings.Tune], effect: write, harm: start the job twice, key: {none: true}}
      - {names: [Models.*, Chat.Send*], effect: read}
      - {names: [NewClient, Chats.Create], reach: pure}
    errors:
      - {names: [APIError], status: Code}
    retry:
      builtIn: true
      defaults: {attempts: "1"}
      fields:
        - {names: [HTTPRetryOptions.Attempts], sets: {attempts: $1}, zero: once}
      on: [timeout, reset, refused, "429", "500", "502", "503", "504"]

  - name: langchaingo
    module: github.com/tmc/langchaingo
    packages: [github.com/tmc/langchaingo/llms/...]
    reach: remote
    calls:
      - {names: ["*.GenerateContent", "*.Call", "*.CreateEmbedding", GenerateFromSinglePrompt], effect: read}
      - {names: [New], reach: pure}
    errors:
      - {names: [IsRateLimitError], matches: ["429"]}
      - {names: [IsTimeoutError], matches: [timeout, deadline]}
      - {names: [IsProviderUnavailableError], matches: ["500", "502", "503"]}
      - {names: [IsAuthenticationError], matches: ["401"]}
      - {names: [IsInvalidRequestError], matches: ["400"]}

  - name: eino
    module: github.com/cloudwego/eino
    packages: [github.com/cloudwego/eino/components/model]
    calls:
      - {names: ["*Model.Generate", "*Model.Stream"], reach: remote, effect: read}

  - name: Ollama
    module: github.com/ollama/ollama
    packages: [github.com/ollama/ollama/api]
    reach: pure
    calls:
      - {names: [Client.Heartbeat], reach: remote, effect: probe}
      - {names: [Client.Chat, Client.Generate, Client.Embed*, Client.List*, Client.Show], reach: remote, effect: read}
      - {names: [Client.*], reach: remote}

  - name: MCP clients
    module: github.com/modelcontextprotocol/go-sdk
    packages: [github.com/modelcontextprotocol/go-sdk/mcp, github.com/mark3labs/mcp-go/client]
    calls:
      - {names: [Client.Connect, Client.Start, Client.Initialize, "*Client*.Ping"], reach: remote, effect: probe}
      - {names: ["*Client*.List*", "*Client*.Read*", "*Client*.Get*"], reach: remote, effect: read}
      - {names: ["*Client*.CallTool"], reach: remote}
