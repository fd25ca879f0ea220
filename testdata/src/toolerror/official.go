package toolerror

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type item struct{ SKU string }

func (s Shop) Official(srv *sdk.Server) {
	srv.AddTool(&sdk.Tool{Name: "raw"}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		slip, err := s.store.Reserve(ctx, string(req.Params.Arguments))
		if err != nil {
			return nil, err // want "toolerror: protocol error"
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: slip}}}, nil
	})
	sdk.AddTool(srv, &sdk.Tool{Name: "shown"}, func(ctx context.Context, _ *sdk.CallToolRequest, in item) (*sdk.CallToolResult, any, error) {
		slip, err := s.store.Reserve(ctx, in.SKU)
		return nil, slip, err
	})
	sdk.AddTool(srv, &sdk.Tool{Name: "vague"}, func(ctx context.Context, _ *sdk.CallToolRequest, in item) (*sdk.CallToolResult, any, error) {
		slip, err := s.store.Reserve(ctx, in.SKU)
		if err != nil {
			return nil, nil, errors.New("operation failed") // want "toolerror: tells the model only"
		}
		return nil, slip, nil
	})
}
