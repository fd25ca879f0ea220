package toolerror

import (
	"context"
	"fmt"
	"os/exec"

	openai "github.com/sashabaranov/go-openai"

	"example.com/src/toolerror/result"
)

func (s Shop) OwnResult(ctx context.Context, sku string) (result.ToolResult, error) {
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return result.Failf("no reservation for %q", sku) // want "toolerror: however s.store.Reserve fails"
	}
	return result.ToolResult{Output: slip}, nil
}

// The output tells why.
func Build(ctx context.Context) (result.ToolResult, error) {
	out, err := exec.CommandContext(ctx, "make").CombinedOutput()
	if err != nil {
		return result.Failf("the build failed: %s", out)
	}
	return result.ToolResult{Output: string(out)}, nil
}

type ReserveTool struct{ store Store }

func (ReserveTool) Description() string { return "reserves an item" }

func (t ReserveTool) Run(ctx context.Context, sku string) (string, error) {
	slip, err := t.store.Reserve(ctx, sku)
	if err != nil {
		return "", fmt.Errorf("failed to reserve %s", sku) // want "toolerror: however t.store.Reserve fails"
	}
	return slip, nil
}

func (s Shop) output(ctx context.Context, sku string) string {
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return `{"error":"failed"}` // want "toolerror: the tool in Shop.output tells the model only"
	}
	return slip
}

func (s Shop) Answer(ctx context.Context, call openai.ToolCall) openai.ChatCompletionMessage {
	return openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: s.output(ctx, call.Function.Arguments)}
}

// A person reads this, not a model.
func (s Shop) Apologize(ctx context.Context, sku string) openai.ChatCompletionMessage {
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		slip = "error"
	}
	return openai.ChatCompletionMessage{Role: "assistant", Content: slip}
}
