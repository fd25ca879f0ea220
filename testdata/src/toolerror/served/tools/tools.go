// Package tools leaves its errors to the middleware of the package above, as its configuration says.
package tools

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
)

func Hostname(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	return mcp.NewToolResultText(name), nil
}
