package catalog

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
)

var (
	//go:embed data/agents/sdks.yml
	agentSDKData []byte
	//go:embed data/agents/std.yml
	agentStdData []byte

	// AgentSDKs returns what is known of the SDKs of models and of MCP.
	AgentSDKs = lazily[[]*AgentSDK](agentSDKData)
	// AgentStd returns what the standard library does with the parts of a tool call.
	AgentStd = lazily[*StdFlow](agentStdData)
)

// An AgentSDK is an entry of data/agents/sdks.yml, which explains the fields.
type AgentSDK struct {
	Packages                                  []string
	Asks, Results, Errors, Registers, Methods []string
	Adds, Middleware                          []string
	Request, Result                           string
	Protocol                                  []string
	Raises                                    string
	Runners                                   []AgentRunner
}

// An AgentRunner is an SDK's own agent loop, which has no step limit unless one is set.
type AgentRunner struct {
	New   []string
	Limit string
	Steps []string // by these the caller takes each step itself
}

// A StdFlow is the content of data/agents/std.yml: import paths, each in full.
type StdFlow struct{ Pure, Hashes []string }

var noAgentSDK = &AgentSDK{}

// AgentSDKOf returns the entry for a package. It is empty if there is none.
func AgentSDKOf(importPath string) *AgentSDK {
	for _, entry := range AgentSDKs() {
		if slices.Contains(entry.Packages, importPath) {
			return entry
		}
	}
	return noAgentSDK
}

// lazily parses embedded data on first use, so that packages that need none pay nothing.
func lazily[T any](text []byte) func() T {
	return sync.OnceValue(func() (data T) {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&data); err != nil {
			panic(fmt.Sprintf("embedded catalog, %T: %v", data, err))
		}
		return data
	})
}
