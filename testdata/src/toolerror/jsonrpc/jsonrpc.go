// Package jsonrpc has an error of its own, which its import path does not make a protocol error.
package jsonrpc

import (
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Refusal struct{ Cause error }

func (r *Refusal) Error() string { return r.Cause.Error() }

func Own(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if err := os.Remove(req.Params.Name); err != nil {
		return nil, &Refusal{err} // want "toolerror: protocol error"
	}
	return &mcp.CallToolResult{}, nil
}

func Meant(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if err := os.Remove(req.Params.Name); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &mcp.CallToolResult{}, nil
}
