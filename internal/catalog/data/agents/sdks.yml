# What is known of agent SDKs. A name is "Func", "Type" or "Type.Member".
#
# asks:      calls that ask the model
# results:   functions that make a tool's result for the next request
# errors:    calls that make a failed result; fixes use the first, if it is a function
# request, result: the types in the signature of a handler whose Go error the SDK
#            sends as a protocol error
# protocol:  error types by which a handler asks for a protocol error
# adds:      calls that hand such a handler to the server as it is
# middleware: calls that put a wrapper around every handler of a server
# registers: functions that take a handler whose answer the model reads
# methods:   interface methods whose answer the model reads
# raises:    what becomes of the Go error of those: "shown" to the model, or not
# runners:   loops of the SDK's own that have no step limit unless one is set

- packages:
    - github.com/openai/openai-go
    - github.com/openai/openai-go/v2
    - github.com/openai/openai-go/v3
  asks: [ChatCompletionService.New, ChatCompletionService.NewStreaming]
  results: [ToolMessage]

- packages:
    - github.com/openai/openai-go/responses
    - github.com/openai/openai-go/v2/responses
    - github.com/openai/openai-go/v3/responses
  asks: [ResponseService.New, ResponseService.NewStreaming]
  results: [ResponseInputItemParamOfFunctionCallOutput]

- packages: [github.com/sashabaranov/go-openai]
  asks:
    - Client.CreateChatCompletion
    - Client.CreateChatCompletionStream
    - Client.CreateResponse
    - Client.CreateResponseStream

- packages:
    - github.com/anthropics/anthropic-sdk-go
    - github.com/anthropics/anthropic-sdk-go/v2
  asks:
    - MessageService.New
    - MessageService.NewStreaming
    - BetaMessageService.New
    - BetaMessageService.NewStreaming
  results: [NewToolResultBlock, NewBetaToolResultBlock]
  methods: [BetaTool.Execute]
  raises: shown
  runners:
    - new: [BetaMessageService.NewToolRunner, BetaMessageService.NewToolRunnerStreaming]
      limit: BetaToolRunnerParams.MaxIterations
      steps:
        - BetaToolRunner.NextMessage
        - BetaToolRunner.All
        - BetaToolRunnerStreaming.NextStreaming
        - BetaToolRunnerStreaming.AllStreaming

- packages:
    - github.com/anthropics/anthropic-sdk-go/toolrunner
    - github.com/anthropics/anthropic-sdk-go/v2/toolrunner
  registers: [NewBetaTool, NewBetaToolFromBytes, NewBetaToolFromJSONSchema]
  raises: shown

- packages: [google.golang.org/genai]
  asks:
    - Models.GenerateContent
    - Models.GenerateContentStream
    - Chat.Send
    - Chat.SendMessage
    - Chat.SendStream
    - Chat.SendMessageStream
  results: [NewPartFromFunctionResponse, NewContentFromFunctionResponse]

- packages: [github.com/tmc/langchaingo/llms]
  asks: [Model.GenerateContent]

- packages: [github.com/tmc/langchaingo/tools]
  methods: [Tool.Call]

- packages: [github.com/cloudwego/eino/components/model]
  asks: [BaseModel.Generate, BaseModel.Stream]

- packages: [github.com/cloudwego/eino/schema]
  results: [ToolMessage]

- packages: [github.com/cloudwego/eino/components/tool]
  methods: [InvokableTool.InvokableRun]

- packages: [github.com/cloudwego/eino/components/tool/utils]
  registers: [InferTool, InferOptionableTool, NewTool]

- packages: [github.com/cloudwego/eino/adk]
  runners:
    - new: [NewLoopAgent]
      limit: LoopAgentConfig.MaxIterations

- packages: [github.com/ollama/ollama/api]
  asks: [Client.Chat]

- packages: [github.com/mark3labs/mcp-go/mcp]
  request: CallToolRequest
  result: CallToolResult
  errors: [NewToolResultError, NewToolResultErrorf, NewToolResultErrorFromErr]
  registers: [NewStructuredToolHandler]
  raises: shown

- packages: [github.com/mark3labs/mcp-go/server]
  adds: [MCPServer.AddTool, MCPServer.AddSessionTool]
  middleware: [WithToolHandlerMiddleware, MCPServer.Use]

- packages: [github.com/modelcontextprotocol/go-sdk/mcp]
  errors: [CallToolResult.SetError]
  adds: [Server.AddTool]
  middleware: [Server.AddReceivingMiddleware]
  request: CallToolRequest
  result: CallToolResult
  registers: [AddTool]
  raises: shown

# The package jsonrpc exports this type as Error.
- packages: [github.com/modelcontextprotocol/go-sdk/internal/jsonrpc2]
  protocol: [WireError]
