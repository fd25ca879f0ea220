// Package agentsdks holds an agent for each SDK that is too large to compile in every test.
package agentsdks

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/toolrunner"
)

type Search func(ctx context.Context, query string) (string, error)

func Anthropic(ctx context.Context, client anthropic.Client, params anthropic.MessageNewParams, search Search) error {
	for { // want "agentloop: no step limit and does not notice"
		message, err := client.Messages.New(ctx, params)
		if err != nil {
			return err
		}
		var results []anthropic.ContentBlockParamUnion
		for _, block := range message.Content {
			switch use := block.AsAny().(type) {
			case anthropic.ToolUseBlock:
				found, err := search(ctx, string(use.Input))
				if err != nil {
					results = append(results, anthropic.NewToolResultBlock(use.ID, "error", true)) // want "toolerror: tells the model only"
					continue
				}
				results = append(results, anthropic.NewToolResultBlock(use.ID, found, false))
			}
		}
		if len(results) == 0 {
			return nil
		}
		params.Messages = append(params.Messages, message.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func AnthropicStream(ctx context.Context, client anthropic.Client, params anthropic.MessageNewParams, run func(json.RawMessage) string) error {
	for range 10 { // want "agentloop: does not notice"
		stream := client.Messages.NewStreaming(ctx, params)
		var message anthropic.Message
		for stream.Next() {
			if err := message.Accumulate(stream.Current()); err != nil {
				return err
			}
		}
		if message.StopReason != anthropic.StopReasonToolUse {
			return stream.Err()
		}
		for _, block := range message.Content {
			if block.Type == "tool_use" {
				params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewToolResultBlock(block.ID, run(block.Input), false)))
			}
		}
	}
	return errors.New("out of steps")
}

func Runner(ctx context.Context, client anthropic.Client, tools []anthropic.BetaTool, base anthropic.BetaMessageNewParams) error {
	params := anthropic.BetaToolRunnerParams{
		BetaMessageNewParams: base,
	}
	_, err := client.Beta.Messages.NewToolRunner(tools, params).RunToCompletion(ctx) // want "agentloop: set MaxIterations"
	return err
}

func LimitedRunner(client anthropic.Client, tools []anthropic.BetaTool) *anthropic.BetaToolRunner {
	return client.Beta.Messages.NewToolRunner(tools, anthropic.BetaToolRunnerParams{MaxIterations: 8})
}

func LimitedLater(client anthropic.Client, tools []anthropic.BetaTool, limit int) *anthropic.BetaToolRunner {
	params := anthropic.BetaToolRunnerParams{}
	params.MaxIterations = limit
	return client.Beta.Messages.NewToolRunner(tools, params)
}

func SteppedRunner(ctx context.Context, client anthropic.Client, tools []anthropic.BetaTool) error {
	runner := client.Beta.Messages.NewToolRunner(tools, anthropic.BetaToolRunnerParams{})
	for range 8 {
		if message, err := runner.NextMessage(ctx); message == nil {
			return err
		}
	}
	return errors.New("out of steps")
}

func RunnerTool(search Search) (anthropic.BetaTool, error) {
	type input struct{ Query string }
	return toolrunner.NewBetaToolFromJSONSchema("search", "", func(ctx context.Context, in input) (result anthropic.BetaToolResultBlockParamContentUnion, _ error) {
		found, err := search(ctx, in.Query)
		if err != nil {
			return result, errors.New("could not search") // want "toolerror: however search fails"
		}
		result.OfText = &anthropic.BetaTextBlockParam{Text: found}
		return result, nil
	})
}
