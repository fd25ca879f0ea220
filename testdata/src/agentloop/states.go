package agentloop

import (
	"context"

	openai "github.com/sashabaranov/go-openai"
)

type phase int

const (
	asking phase = iota
	serving
	finished
)

func (d *Desk) ByPhases(ctx context.Context) (err error) {
	var msg openai.ChatCompletionMessage
	for now := asking; now != finished && err == nil; { // want "agentloop: no step limit"
		switch now {
		case asking:
			if msg, err = d.next(ctx); len(msg.ToolCalls) > 0 {
				now = serving
			} else {
				now = finished
			}
		case serving:
			d.serve(msg.ToolCalls)
			now = asking
		}
	}
	return err
}
