// Package registry holds handlers that run the tools behind an interface.
package registry

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type Tool interface {
	Definition() mcp.Tool
	Execute(ctx context.Context, args map[string]any) (*mcp.CallToolResult, error)
}

func Register(s *server.MCPServer, tool Tool) {
	s.AddTool(tool.Definition(), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := tool.Execute(ctx, request.GetArguments())
		if err != nil {
			return nil, fmt.Errorf("running the tool: %w", err) // want "toolerror: protocol error"
		}
		return result, nil
	})
}

func RegisterProxy(s *server.MCPServer, tool mcp.Tool, upstream *client.Client) {
	s.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return upstream.CallTool(ctx, request)
	})
}
