package agents

import (
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// sdkOf returns the entry for a package, which may be nil. The entry is empty if there is none.
func sdkOf(pkg *types.Package) *catalog.AgentSDK {
	if pkg == nil {
		return catalog.AgentSDKOf("")
	}
	return catalog.AgentSDKOf(pkg.Path())
}

// isMCP reports whether a package, which may be nil, declares the results of an MCP SDK.
func isMCP(pkg *types.Package) bool { return sdkOf(pkg).Result != "" }

// listed reports whether a function, which may be nil, is in a list of its SDK's entry.
func listed(fn *types.Func, list func(*catalog.AgentSDK) []string) bool {
	return fn != nil && slices.Contains(list(sdkOf(fn.Pkg())), ssautil.FuncName(fn))
}

func asking(s *catalog.AgentSDK) []string      { return s.Asks }
func answering(s *catalog.AgentSDK) []string   { return s.Results }
func failing(s *catalog.AgentSDK) []string     { return s.Errors }
func adding(s *catalog.AgentSDK) []string      { return s.Adds }
func installing(s *catalog.AgentSDK) []string  { return s.Middleware }
func registering(s *catalog.AgentSDK) []string { return s.Registers }
