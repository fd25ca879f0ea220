package shapes

import (
	"context"
	"iter"
	"log"
	"time"
)

// A Narrator answers in parts.
type Narrator interface {
	Stream(ctx context.Context, prompt string) iter.Seq2[string, error]
}

func RestartsStream(ctx context.Context, n Narrator) string {
attempts:
	for attempt := 0; ; attempt++ { // want "unboundedretry: n.Stream"
		text := ""
		for part, err := range n.Stream(ctx, "hello") {
			if err != nil {
				time.Sleep(time.Second)
				continue attempts
			}
			text += part
		}
		return text
	}
}

func joinParts(ctx context.Context, n Narrator) (text string, err error) {
	parts := n.Stream(ctx, "hello")
	for part, err := range parts {
		if err != nil {
			return "", err
		}
		text += part
	}
	return text, nil
}

func StreamsInCallee(ctx context.Context, n Narrator) (text string, err error) {
	for attempt := 0; attempt < 3; attempt++ { // want "blindretry" "hotretry"
		if text, err = joinParts(ctx, n); err == nil {
			break
		}
	}
	return text, err
}

func StreamsEachPrompt(ctx context.Context, n Narrator, prompts []string) {
	for _, prompt := range prompts {
		for part, err := range n.Stream(ctx, prompt) {
			if err != nil {
				log.Print(err)
				break
			}
			log.Print(part)
		}
	}
}
