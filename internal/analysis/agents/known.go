package agents

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/types"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

var (
	//go:embed data/sdks.yml
	sdkData []byte
	//go:embed data/words.yml
	wordData []byte

	sdks  = sync.OnceValue(func() []*sdk { return decode[[]*sdk](sdkData) })
	words = sync.OnceValue(func() *vocabulary { return decode[*vocabulary](wordData) })
)

// An sdk is an entry of data/sdks.yml, which explains the fields.
type sdk struct {
	Packages                                  []string
	Asks, Results, Errors, Registers, Methods []string
	Adds, Middleware                          []string
	Request, Result                           string
	Raises                                    string
	Runners                                   []runner
}

type runner struct {
	New   []string
	Limit string
	Steps []string // by these the caller takes each step itself
}

// A vocabulary is the content of data/words.yml.
type vocabulary struct {
	Names, Arguments, IDs, Contents, Flags, Envelopes       catalog.List
	CallIDs                                                 catalog.List `yaml:"call_ids"`
	Tools, Calls, Results, Manifests                        catalog.List
	Asks, Models, Runs, Reads, Detectors, Parsers, Encoders catalog.List
	Limits, Streaks, Bounds, Remainders                     catalog.List
	Failures, Fillers, Reasons, Complaints, Codes, Retries  catalog.List
}

func decode[T any](text []byte) (data T) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&data); err != nil {
		panic(fmt.Sprintf("embedded agent data: %v", err))
	}
	return data
}

var noSDK = &sdk{}

// sdkOf returns the entry for a package, which is empty if there is none.
func sdkOf(pkg *types.Package) *sdk {
	if pkg != nil {
		for _, entry := range sdks() {
			if slices.Contains(entry.Packages, pkg.Path()) {
				return entry
			}
		}
	}
	return noSDK
}

// listed reports whether a function, which may be nil, is in a list of its SDK's entry.
func listed(fn *types.Func, list func(*sdk) []string) bool {
	return fn != nil && slices.Contains(list(sdkOf(fn.Pkg())), symbol.Member(fn))
}

func asking(s *sdk) []string      { return s.Asks }
func answering(s *sdk) []string   { return s.Results }
func failing(s *sdk) []string     { return s.Errors }
func adding(s *sdk) []string      { return s.Adds }
func installing(s *sdk) []string  { return s.Middleware }
func registering(s *sdk) []string { return s.Registers }
