// Package served puts a converter around every handler.
package served

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/src/toolerror/convert"
	"example.com/src/toolerror/served/tools"
)

func New() *server.MCPServer {
	srv := server.NewMCPServer("host", "1", server.WithToolHandlerMiddleware(convert.Explained))
	srv.AddTool(mcp.NewTool("hostname"), tools.Hostname)
	srv.AddTool(mcp.NewTool("directory"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		return mcp.NewToolResultText(dir), nil
	})
	return srv
}
