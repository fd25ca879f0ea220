// Package middleware converts the errors of some handlers, and not of others.
package middleware

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/src/toolerror/convert"
)

func unchanged(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) { return next(ctx, req) }
}

func read(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	text, err := os.ReadFile(req.GetString("path", ""))
	if err != nil {
		return nil, err
	}
	return mcp.NewToolResultText(string(text)), nil
}

func remove(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if err := os.Remove(req.GetString("path", "")); err != nil {
		return nil, err // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText("removed"), nil
}

func Offer(srv *server.MCPServer) {
	srv.AddTool(mcp.NewTool("read"), convert.Explained(unchanged(read)))
	srv.AddTool(mcp.NewTool("remove"), unchanged(remove))
}
