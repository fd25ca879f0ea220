// Package result is an agent's own idea of what a tool returns.
package result

import "fmt"

type ToolResult struct {
	Output  string
	IsError bool
}

func Failf(format string, args ...any) (ToolResult, error) {
	return ToolResult{Output: fmt.Sprintf(format, args...), IsError: true}, nil
}
