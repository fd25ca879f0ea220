// Package model puts a model behind an interface, as most agents do.
package model

import "context"

type ToolCall struct {
	ID, Name string
	Args     map[string]any
}

type Message struct {
	Role, Text, CallID string
	Calls              []ToolCall
}

type Provider interface {
	Chat(ctx context.Context, history []Message) (*Message, error)
}

type Toolbox interface {
	Execute(ctx context.Context, name string, args map[string]any) string
}

// Answer runs one call.
func Answer(ctx context.Context, tools Toolbox, call ToolCall) Message {
	return Message{Role: "tool", CallID: call.ID, Text: tools.Execute(ctx, call.Name, call.Args)}
}
