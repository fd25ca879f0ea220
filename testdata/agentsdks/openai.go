package agentsdks

import (
	"context"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
)

func Completions(ctx context.Context, client openai.Client, params openai.ChatCompletionNewParams, search Search) error {
	for { // want "agentloop: no step limit and does not notice"
		completion, err := client.Chat.Completions.New(ctx, params)
		if err != nil || len(completion.Choices[0].Message.ToolCalls) == 0 {
			return err
		}
		for _, call := range completion.Choices[0].Message.ToolCalls {
			found, err := search(ctx, call.Function.Arguments)
			if err != nil {
				found = "Tool execution failed"
			}
			params.Messages = append(params.Messages, openai.ToolMessage(found, call.ID)) // want "toolerror: tells the model only"
		}
	}
}

func Responses(ctx context.Context, client openai.Client, params responses.ResponseNewParams, run func(name, arguments string) string) error {
	for { // want "agentloop: no step limit and does not notice"
		response, err := client.Responses.New(ctx, params)
		if err != nil {
			return err
		}
		var outputs responses.ResponseInputParam
		for _, item := range response.Output {
			if item.Type != "function_call" {
				continue
			}
			call := item.AsFunctionCall()
			outputs = append(outputs, responses.ResponseInputItemParamOfFunctionCallOutput(run(call.Name, call.Arguments)))
		}
		if outputs == nil {
			return nil
		}
		params.Input.OfInputItemList = outputs
	}
}
