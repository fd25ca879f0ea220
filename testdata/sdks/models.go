package sdks

import (
	"context"

	"github.com/openai/openai-go/v3"
)

func OpenAIOften(ctx context.Context, params openai.ChatCompletionNewParams) error {
	c := openai.NewClient()
	return try(5, func() error { return errOf(c.Chat.Completions.New(ctx, params)) }) // want "nestedretry: 5 × 3"
}

func OpenAIThrice(ctx context.Context, params openai.ChatCompletionNewParams) error {
	c := openai.NewClient()
	return try(3, func() error { return errOf(c.Chat.Completions.New(ctx, params)) })
}
