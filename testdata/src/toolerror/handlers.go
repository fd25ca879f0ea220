// Package toolerror holds tool handlers, and what they say when they fail.
package toolerror

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var (
	ErrOutOfStock  = errors.New("out of stock")
	ErrRateLimited = errors.New("rate limited")
)

type Store interface {
	Reserve(ctx context.Context, sku string) (string, error)
}

type Shop struct{ store Store }

func (s Shop) OneWord(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	slip, err := s.store.Reserve(ctx, req.GetString("sku", ""))
	if err != nil {
		log.Print(err)
		return mcp.NewToolResultError("Something went wrong."), nil // want "toolerror: tells the model only .* when s.store.Reserve fails"
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) DropsTheCause(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sku := req.GetString("sku", "")
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return mcp.NewToolResultErrorf("could not reserve %s", sku), nil // want "toolerror: however s.store.Reserve fails"
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) JoinsBeforeItReturns(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	slip, err := s.store.Reserve(ctx, req.GetString("sku", ""))
	if err != nil {
		slip = "Failed to reserve the item."
	}
	return mcp.NewToolResultText(slip), nil // want "toolerror: however s.store.Reserve fails"
}

func refuse(err error) *mcp.CallToolResult {
	log.Print(err)
	return mcp.NewToolResultError("internal error")
}

func (s Shop) LosesItInAHelper(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	slip, err := s.store.Reserve(ctx, req.GetString("sku", ""))
	if err != nil {
		return refuse(err), nil // want "toolerror: tells the model only"
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) Raises(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sku, err := req.RequireString("sku")
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return nil, fmt.Errorf("reserve %s: %w", sku, err) // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) Delegates(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return s.reserve(ctx, req.GetString("sku", ""))
}

func (s Shop) reserve(ctx context.Context, sku string) (*mcp.CallToolResult, error) {
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return nil, err // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) Typed(srv *server.MCPServer) {
	type order struct{ SKU string }
	srv.AddTool(mcp.NewTool("typed"), mcp.NewTypedToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, o order) (*mcp.CallToolResult, error) {
		slip, err := s.store.Reserve(ctx, o.SKU)
		if err != nil {
			return nil, err // want "toolerror: protocol error"
		}
		return mcp.NewToolResultText(slip), nil
	}))
	srv.AddTool(mcp.NewTool("structured"), mcp.NewStructuredToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, o order) (string, error) {
		return s.store.Reserve(ctx, o.SKU)
	}))
}

func (s Shop) RaisesOnlyForTheProtocol(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sku, ok := req.GetArguments()["sku"].(string)
	if !ok {
		return nil, errors.New("sku must be a string")
	}
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return mcp.NewToolResultErrorFromErr("failed", err), nil
	}
	text, err := json.Marshal(slip)
	if err != nil {
		return nil, err
	}
	return mcp.NewToolResultText(string(text)), nil
}

func (s Shop) ChoosesByTheError(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sku, err := req.RequireString("sku")
	if err != nil {
		return mcp.NewToolResultError("give a sku, such as A-17"), nil
	}
	slip, err := s.store.Reserve(ctx, sku)
	if errors.Is(err, ErrOutOfStock) {
		return mcp.NewToolResultError("none is left; offer another item"), nil
	}
	if err != nil {
		return mcp.NewToolResultError("the warehouse cannot be reached"), nil
	}
	return mcp.NewToolResultText(slip), nil
}

func (s Shop) NamesWhatItDoesNotKnow(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	sku := req.GetString("sku", "")
	slip, err := s.store.Reserve(ctx, sku)
	if err != nil {
		return mcp.NewToolResultError("unknown item: " + sku), nil
	}
	return mcp.NewToolResultText(slip), nil
}

// That a job has failed is the tool's answer, and not its failure.
func (s Shop) ReportsAState(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if req.GetString("job", "") == "import" {
		return mcp.NewToolResultText("failed"), nil
	}
	return mcp.NewToolResultText("done"), nil
}

type Remote interface {
	CallTool(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

func Proxy(remote Remote) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := remote.CallTool(ctx, req)
		if err != nil {
			return nil, fmt.Errorf("upstream: %w", err)
		}
		return result, nil
	}
}

func Authenticate(verify func(context.Context) error, next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := verify(ctx); err != nil {
			return nil, err
		}
		return next(ctx, req)
	}
}
