// Package broken is a support agent whose tools break the retry policy, each in one way.
package broken

import (
	"context"
	"fmt"

	"example.com/examples/agent/kit"
)

const (
	maxSteps   = 10
	maxRepeats = 3
)

// An Agent answers customers' questions.
type Agent struct {
	Model kit.Model
	Shop  kit.Shop
}

// Answer lets the model use the tools until it has an answer.
func (a *Agent) Answer(ctx context.Context, question string) (string, error) {
	history := []kit.Message{{Role: "user", Content: question}}
	var last kit.ToolCall
	repeats := 0
	for range maxSteps {
		reply, err := a.Model.Chat(ctx, history)
		if err != nil {
			return "", err
		}
		if len(reply.ToolCalls) == 0 {
			return reply.Content, nil
		}
		history = append(history, reply)
		for _, call := range reply.ToolCalls {
			if call != last {
				last, repeats = call, 0
			}
			if repeats++; repeats == maxRepeats {
				return "", fmt.Errorf("the model keeps calling %s", call.Name)
			}
			result, err := a.runTool(ctx, call)
			if err != nil {
				result = fmt.Sprintf("%s failed, and calling it again will not help: %v", call.Name, err)
			}
			history = append(history, kit.Message{Role: "tool", Content: result})
		}
	}
	return "", fmt.Errorf("no answer after %d steps", maxSteps)
}

// runTool has no budget: over ten steps, the tools can retry far more than five times.
func (a *Agent) runTool(ctx context.Context, call kit.ToolCall) (string, error) {
	switch call.Name {
	case "order":
		return a.order(ctx, call.Arguments)
	case "stock":
		return a.stock(ctx, call.Arguments)
	case "invoice":
		return a.invoice(ctx, call.Arguments)
	case "parcel":
		return a.parcel(ctx, call.Arguments)
	case "price":
		return a.price(ctx, call.Arguments)
	}
	return "", fmt.Errorf("there is no tool %q", call.Name)
}
