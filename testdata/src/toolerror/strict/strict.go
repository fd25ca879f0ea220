// Package strict holds failures that give their cause, with and without guidance.
package strict

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
)

func Read(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	path := req.GetString("path", "")
	if path == "" {
		return mcp.NewToolResultError("path is required"), nil // want "toolerror: give it a code"
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return mcp.NewToolResultErrorf("read: %v", err), nil
	}
	return mcp.NewToolResultText(string(text)), nil
}

func Remove(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if err := os.Remove(req.GetString("path", "")); err != nil {
		return mcp.NewToolResultErrorf("not_removed: %v; do not retry", err), nil
	}
	return mcp.NewToolResultText("removed"), nil
}
