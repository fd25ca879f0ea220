// Package agentloop holds loops in which a model calls tools.
package agentloop

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	openai "github.com/sashabaranov/go-openai"
)

type Desk struct {
	client *openai.Client
	tools  map[string]func(string) string
	chat   []openai.ChatCompletionMessage
}

func (d *Desk) next(ctx context.Context) (openai.ChatCompletionMessage, error) {
	resp, err := d.client.CreateChatCompletion(ctx, openai.ChatCompletionRequest{Messages: d.chat})
	if err != nil {
		return openai.ChatCompletionMessage{}, err
	}
	d.chat = append(d.chat, resp.Choices[0].Message)
	return resp.Choices[0].Message, nil
}

func (d *Desk) serve(calls []openai.ToolCall) {
	for _, call := range calls {
		output := d.tools[call.Function.Name](call.Function.Arguments)
		d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: output})
	}
}

func (d *Desk) Unguarded(ctx context.Context) (string, error) {
	// The model decides when it is done.
	for { // want "agentloop: no step limit and does not notice"
		msg, err := d.next(ctx)
		if err != nil {
			return "", err
		}
		if len(msg.ToolCalls) == 0 {
			return msg.Content, nil
		}
		for _, call := range msg.ToolCalls {
			output := d.tools[call.Function.Name](call.Function.Arguments)
			d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: output})
		}
	}
}

func (d *Desk) AsksFirst(ctx context.Context) (string, error) {
	msg, err := d.next(ctx)
	for err == nil && len(msg.ToolCalls) > 0 { // want "agentloop: no step limit and does not notice"
		d.serve(msg.ToolCalls)
		msg, err = d.next(ctx)
	}
	return msg.Content, err
}

func (d *Desk) NoErrorToReturn(ctx context.Context) string {
	for range 8 { // want "agentloop: NoErrorToReturn does not notice"
		msg, err := d.next(ctx)
		if err != nil || len(msg.ToolCalls) == 0 {
			return msg.Content
		}
		d.serve(msg.ToolCalls)
	}
	return "I could not finish."
}

func (d *Desk) NoWayToGiveUp(ctx context.Context) string {
	for { // want "agentloop: no step limit and does not notice"
		msg, err := d.next(ctx)
		if err != nil || len(msg.ToolCalls) == 0 {
			return msg.Content
		}
		d.serve(msg.ToolCalls)
	}
}

func (d *Desk) Streams(ctx context.Context) error {
	for step := 0; step < 10; step++ { // want "agentloop: Streams does not notice"
		stream, err := d.client.CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{Messages: d.chat})
		if err != nil {
			return err
		}
		var calls []openai.ToolCall
		for {
			chunk, err := stream.Recv()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
			calls = append(calls, chunk.Choices[0].Delta.ToolCalls...)
		}
		if len(calls) == 0 {
			return nil
		}
		d.serve(calls)
	}
	return errors.New("out of steps")
}

func (d *Desk) TakesTurns(ctx context.Context, lines *bufio.Scanner) error {
	listen := true
	for { // want "agentloop: no step limit and does not notice"
		if listen {
			if !lines.Scan() {
				return lines.Err()
			}
			d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "user", Content: lines.Text()})
		}
		msg, err := d.next(ctx)
		if err != nil {
			return err
		}
		d.serve(msg.ToolCalls)
		listen = len(msg.ToolCalls) == 0
	}
}

func (d *Desk) InsideAPrompt(ctx context.Context, lines *bufio.Scanner) error {
	for lines.Scan() {
		d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "user", Content: lines.Text()})
		for { // want "agentloop: no step limit and does not notice"
			msg, err := d.next(ctx)
			if err != nil {
				return err
			}
			if len(msg.ToolCalls) == 0 {
				break
			}
			d.serve(msg.ToolCalls)
		}
	}
	return lines.Err()
}

func (d *Desk) Jumps(ctx context.Context) (string, error) {
again: // want "agentloop: no step limit and does not notice"
	msg, err := d.next(ctx)
	if err != nil || len(msg.ToolCalls) == 0 {
		return msg.Content, err
	}
	d.serve(msg.ToolCalls)
	goto again
}

func (d *Desk) Recurses(ctx context.Context) (string, error) {
	msg, err := d.next(ctx)
	if err != nil || len(msg.ToolCalls) == 0 {
		return msg.Content, err
	}
	d.serve(msg.ToolCalls)
	return d.Recurses(ctx) // want "agentloop: pass a step count down"
}

func (d *Desk) think(ctx context.Context, depth int) (string, error) {
	if depth > 9 {
		return "", errors.New("too deep")
	}
	msg, err := d.next(ctx)
	if err != nil || len(msg.ToolCalls) == 0 {
		return msg.Content, err
	}
	return d.act(ctx, msg.ToolCalls, depth) // want "agentloop: Desk.think does not notice"
}

func (d *Desk) act(ctx context.Context, calls []openai.ToolCall, depth int) (string, error) {
	d.serve(calls)
	return d.think(ctx, depth+1)
}

// One round of tools for each line is no loop of the model's.
func (d *Desk) OneRoundPerLine(ctx context.Context, lines *bufio.Scanner) error {
	for lines.Scan() {
		d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "user", Content: lines.Text()})
		msg, err := d.next(ctx)
		if err != nil {
			return err
		}
		d.serve(msg.ToolCalls)
	}
	return lines.Err()
}

func (d *Desk) round(ctx context.Context, question string) error {
	d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "user", Content: question})
	msg, err := d.next(ctx)
	d.serve(msg.ToolCalls)
	return err
}

func (d *Desk) OneRoundPerItem(ctx context.Context, questions []string, more <-chan string) error {
	for _, question := range questions {
		if err := d.round(ctx, question); err != nil || question == "" {
			return err
		}
	}
	for i := 0; i < len(questions); i++ {
		if err := d.round(ctx, questions[i]); err != nil || questions[i] == "" {
			return err
		}
	}
	for i := range 3 {
		if err := d.round(ctx, fmt.Sprint("sample ", i)); err != nil {
			return err
		}
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case question := <-more:
			if err := d.round(ctx, question); err != nil {
				return err
			}
		}
	}
}

// The loop that it calls is the one to mend.
func (d *Desk) UntilApproved(ctx context.Context) error {
	for {
		draft, err := d.Unguarded(ctx)
		if err != nil || draft == "approved" {
			return err
		}
		d.chat = append(d.chat, openai.ChatCompletionMessage{Role: "user", Content: "improve it"})
	}
}
