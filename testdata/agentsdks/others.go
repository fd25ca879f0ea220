package agentsdks

import (
	"context"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/schema"
	"github.com/ollama/ollama/api"
	"github.com/tmc/langchaingo/llms"
	"google.golang.org/genai"
)

func Gemini(ctx context.Context, chat *genai.Chat, parts []*genai.Part, search Search) error {
	for { // want "agentloop: no step limit and does not notice"
		answer, err := chat.Send(ctx, parts...)
		if err != nil || len(answer.FunctionCalls()) == 0 {
			return err
		}
		parts = nil
		for _, call := range answer.FunctionCalls() {
			found, err := search(ctx, call.Args["query"].(string))
			response := map[string]any{"output": found}
			if err != nil {
				response = map[string]any{"error": "failed"}
			}
			parts = append(parts, genai.NewPartFromFunctionResponse(call.Name, response)) // want "toolerror: tells the model only"
		}
	}
}

func LangChain(ctx context.Context, llm llms.Model, history []llms.MessageContent, run func(string) string) error {
	for { // want "agentloop: no step limit and does not notice"
		answer, err := llm.GenerateContent(ctx, history)
		if err != nil || len(answer.Choices[0].ToolCalls) == 0 {
			return err
		}
		for _, call := range answer.Choices[0].ToolCalls {
			result := llms.ToolCallResponse{ToolCallID: call.ID, Content: run(call.FunctionCall.Arguments)}
			history = append(history, llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{result}})
		}
	}
}

func Eino(ctx context.Context, llm model.BaseChatModel, history []*schema.Message, run func(string) string) error {
	for { // want "agentloop: no step limit and does not notice"
		answer, err := llm.Generate(ctx, history)
		if err != nil || len(answer.ToolCalls) == 0 {
			return err
		}
		for _, call := range answer.ToolCalls {
			history = append(history, schema.ToolMessage(run(call.Function.Arguments), call.ID))
		}
	}
}

func EinoLoop(ctx context.Context, agents []adk.Agent) (adk.Agent, error) {
	return adk.NewLoopAgent(ctx, &adk.LoopAgentConfig{SubAgents: agents, MaxIterations: 0}) // want "agentloop: set MaxIterations"
}

func EinoTool(search Search) (tool.InvokableTool, error) {
	return utils.InferTool("search", "", func(ctx context.Context, query string) (string, error) {
		found, err := search(ctx, query)
		if err != nil {
			return "Error.", nil // want "toolerror: tells the model only"
		}
		return found, nil
	})
}

func Ollama(ctx context.Context, client *api.Client, req *api.ChatRequest, now func() string) error {
	for { // want "agentloop: no step limit and does not notice"
		var calls []api.ToolCall
		err := client.Chat(ctx, req, func(part api.ChatResponse) error {
			calls = append(calls, part.Message.ToolCalls...)
			return nil
		})
		if err != nil || calls == nil {
			return err
		}
		for _, call := range calls {
			if call.Function.Name == "time" {
				req.Messages = append(req.Messages, api.Message{Role: "tool", Content: now()})
			}
		}
	}
}
