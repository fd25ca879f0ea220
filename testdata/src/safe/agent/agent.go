// Package agent holds an agent loop that is a tail call.
package agent

import "context"

type ToolCall struct{ ID, Name, Arguments string }

type Message struct {
	Role, Content, ToolCallID string
	ToolCalls                 []ToolCall
}

type Model interface {
	Complete(ctx context.Context, history []Message) (Message, error)
}

func converse(ctx context.Context, model Model, tools map[string]func(string) string, history []Message) (string, error) {
	answer, err := model.Complete(ctx, history)
	if err != nil || len(answer.ToolCalls) == 0 {
		return answer.Content, err
	}
	results := []Message{answer}
	for _, call := range answer.ToolCalls {
		// The tool's output goes back as it is.
		results = append(results, Message{Role: "tool", ToolCallID: call.ID, Content: tools[call.Name](call.Arguments)})
	}
	return converse(ctx, model, tools, append(history, results...)) // want "agentloop"
}

type Guide struct {
	model Model
	tools map[string]func(string) string
	asked map[string]bool
	done  func()
}

// What is deferred stays with its step, so the recursion stays too.
func (g *Guide) Answer(ctx context.Context, history []Message) (string, error) {
	defer g.done()
	answer, err := g.model.Complete(ctx, history)
	if err != nil || len(answer.ToolCalls) == 0 {
		return answer.Content, err
	}
	history = append(history, answer)
	for _, call := range answer.ToolCalls {
		if g.asked[call.Name+call.Arguments] {
			return "", context.Canceled
		}
		g.asked[call.Name+call.Arguments] = true
		history = append(history, Message{Role: "tool", ToolCallID: call.ID, Content: g.tools[call.Name](call.Arguments)})
	}
	return g.Answer(ctx, history) // want "agentloop: no step limit, so"
}

// An error makes it forget the whole turn, whose tools have run.
func (g *Guide) Turn(ctx context.Context, history *[]Message) (text string, err error) {
	before := *history
	defer func() {
		if err != nil {
			*history = before
		}
	}()
	for { // want "agentloop"
		answer, err := g.model.Complete(ctx, *history)
		if err != nil || len(answer.ToolCalls) == 0 {
			return answer.Content, err
		}
		*history = append(*history, answer)
		for _, call := range answer.ToolCalls {
			*history = append(*history, Message{Role: "tool", ToolCallID: call.ID, Content: g.tools[call.Name](call.Arguments)})
		}
	}
}
