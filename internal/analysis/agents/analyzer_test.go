package agents

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
)

// kit is the user's own types for a model and its tools.
const kit = `package m

import ("context"; "errors")

type ToolCall struct{ ID, Name, Args string }
type Message struct { Role, Text, ToolCallID string; Calls []ToolCall }
type Model interface { Chat(context.Context, []Message) (Message, error) }
type ToolResult struct { Output string; IsError bool }

var (
	model Model
	run   func(name, args string) string
	fetch func(context.Context, string) (string, error)
	_     = errors.New
)
`

// step is the body of an agent loop.
const step = `
	reply, err := model.Chat(ctx, past)
	if err != nil || len(reply.Calls) == 0 {
		return
	}
	for _, call := range reply.Calls {
		past = append(past, Message{Role: "tool", ToolCallID: call.ID, Text: run(call.Name, call.Args)})
	}
`

const params = "(ctx context.Context, past []Message)"

func analyzerFor(src *analysis.Analyzer) *analysis.Analyzer {
	return New(src, func(*analysis.Pass) bool { return false })
}

func sourceAnalyzer() *analysis.Analyzer {
	return source.New(func() source.Options { return source.Options{} })
}

func analyze(t *testing.T, archive string) *Package {
	t.Helper()
	return codetest.Result[*Package](t, analyzerFor(sourceAnalyzer()), codetest.Load(t, archive))
}

// outline sums up a result without its positions.
func outline(found *Package) string {
	var lines []string
	for _, l := range found.Loops {
		lines = append(lines, fmt.Sprintf("loop %s limited=%t notices=%t", l.Func, l.Limited, l.Notices))
	}
	for _, h := range found.Handlers {
		for _, f := range h.Failures {
			lines = append(lines, fmt.Sprintf("handler %s %s", h.Func, []string{"", "unguided", "hidden", "vague", "protocol"}[f.Flaw]))
		}
	}
	for _, f := range found.Faults {
		lines = append(lines, "fault "+f.Func)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestLoops(t *testing.T) {
	const compare = "if reply.Calls[0].Args == last { return }; last = reply.Calls[0].Args\n"
	for body, want := range map[string]string{
		"for {" + step + "}":                            "loop f limited=false notices=false",
		"for range 9 {" + step + "}":                    "loop f limited=true notices=false",
		"for i := 0; i < 9; i++ {" + step + "}":         "loop f limited=true notices=false",
		"var last string; for {" + step + compare + "}": "loop f limited=false notices=true",
		"again:" + step + "goto again":                  "loop f limited=false notices=false",
		step + "f(ctx, past)":                           "loop f limited=false notices=false",
		"for range past {" + step + "}":                 "",
		step:                                            "",
	} {
		if got := outline(analyze(t, kit+"func f"+params+"{"+body+"}")); got != want {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
}

func toolThatSays(answer string) string {
	return kit + `func f(ctx context.Context, id string) ToolResult {
		text, err := fetch(ctx, id)
		if err != nil {
			return ToolResult{Output: ` + answer + `, IsError: true}
		}
		return ToolResult{Output: text}
	}`
}

func TestFlaws(t *testing.T) {
	for answer, want := range map[string]string{
		`"error"`:                                   "handler f vague",
		`"could not load the ticket"`:               "handler f hidden",
		`"loading: " + err.Error()`:                 "handler f unguided",
		`"code: busy, retry later: " + err.Error()`: "",
	} {
		got := outline(analyze(t, toolThatSays(answer)))
		if got != want {
			t.Errorf("%s gives %q, want %q", answer, got, want)
		}
	}
}

func TestTheOrderOfDeclarationsDoesNotMatter(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"a tool that starts the agent again": {`
			func answer` + params + ` {
				for more := true; more; {
					past, more = advance(ctx, past)
				}
			}
			func advance` + params + ` ([]Message, bool) {
				reply, err := model.Chat(ctx, past)
				if err != nil || len(reply.Calls) == 0 {
					return past, false
				}
				return append(past, act(ctx, reply.Calls[0])), true
			}
			func act(ctx context.Context, call ToolCall) Message {
				if call.Name == "delegate" {
					answer(ctx, nil)
				}
				return Message{Role: "tool", ToolCallID: call.ID, Text: run(call.Name, call.Args)}
			}`, "loop answer limited=false notices=false"},
		"types that point to each other": {`
			type Action struct { Name, Args string; From *CallItem }
			type CallItem struct { ID string; Action *Action }
			type Turn struct { Items []CallItem }
			var complete func(context.Context, []Message) (Turn, error)
			func describe(a *Action) string { return a.Name }
			func answer` + params + ` {
				for {
					turn, err := complete(ctx, past)
					if err != nil || len(turn.Items) == 0 {
						return
					}
					past = append(past, Message{Role: "tool", ToolCallID: turn.Items[0].ID})
				}
			}`, "loop answer limited=false notices=false"},
	} {
		r := rand.New(rand.NewPCG(5, 6))
		for range 12 {
			text := codetest.Shuffle(t, r, kit+c.code)
			if got := outline(analyze(t, text)); got != c.want {
				t.Errorf("%s gives %q, want %q:\n%s", name, got, c.want, text)
				break
			}
		}
	}
}

// A package whose path only begins like one of the standard library's does work like any other.
func TestNoWordIsMatchedAgainstAnImportPath(t *testing.T) {
	for _, path := range []string{"example.com/geo", "maps/geo", "time/geo", "hashes/geo"} {
		got := outline(analyze(t, "-- "+path+"/geo.go --\npackage geo\nfunc Locate(string) (string, error) { return \"\", nil }\n"+
			"-- example.com/m/m.go --\n"+`package m
			import "`+path+`"
			type ToolResult struct { Output string; IsError bool }
			func f(place string) ToolResult {
				text, err := geo.Locate(place)
				if err != nil {
					return ToolResult{Output: "could not locate it", IsError: true}
				}
				return ToolResult{Output: text}
			}`))
		if want := "handler f hidden"; got != want {
			t.Errorf("with %s it gives %q, want %q", path, got, want)
		}
	}
}

func TestTraitsCrossPackages(t *testing.T) {
	got := outline(analyze(t, "-- example.com/m/kit/kit.go --\n"+kit+`
		func Step`+params+` (more bool) {`+step+`return true }
-- example.com/m/app/app.go --
		package app
		import ("context"; kit "example.com/m/kit")
		func f(ctx context.Context) { for kit.Step(ctx, nil) {} }`))
	if want := "loop f limited=false notices=false"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPanicCostsOneFunction(t *testing.T) {
	src := sourceAnalyzer()
	read := src.Run
	src.Run = func(pass *analysis.Pass) (any, error) {
		code, err := read(pass)
		code.(*source.Package).SSA.Func("broken").Blocks[0] = nil
		return code, err
	}
	const loop = params + "{ for {" + step + "} }\n"
	pkg := codetest.Load(t, kit+"func first"+loop+"func broken"+loop+"func last"+loop)
	const want = "fault broken; loop first limited=false notices=false; loop last limited=false notices=false"
	if got := outline(codetest.Result[*Package](t, analyzerFor(src), pkg)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheFilesThatAreReadMakeAPackageRelevant(t *testing.T) {
	pkg := codetest.Load(t, "-- example.com/m/m.go --\npackage m\n-- example.com/m/m_test.go --\npackage m\ntype ToolCall int\n")
	pass := &analysis.Pass{Files: pkg.Syntax, TypesInfo: pkg.TypesInfo}
	if relevant(pass, pkg.Syntax[:1]) || !relevant(pass, pkg.Syntax) {
		t.Error("a name in a test file must count if the file is read, and only then")
	}
}

// ids returns the IDs of the reasons and the notes of some verdicts.
func ids(verdicts []Verdict) (all []string) {
	for _, v := range verdicts {
		for _, reason := range slices.Concat(v.Reasons, v.Notes) {
			all = append(all, reason.ID)
		}
	}
	return all
}

func TestEveryLoopHasAVerdict(t *testing.T) {
	const ask = "if _, err := model.Chat(ctx, past); err == nil { return }"
	const others = `
		var readLine func() string
		var detector interface{ Seen(string) bool }
		func agent` + params + "{ for range 9 {" + step + "} }\n"
	for body, want := range map[string]string{
		"for { run(``, ``) }":            "agent.no-question",
		"for {" + ask + "}":              "agent.no-step",
		"for range past {" + step + "}":  "agent.items",
		"for { agent(ctx, past) }":       "agent.outer",
		"for { readLine();" + step + "}": "agent.waits agent.input",
		"for range 9 {" + step + "}":     "agent.loop agent.limit",
		ask + "; f(ctx, past)":           "agent.no-step",
		"for {" + step + "if detector.Seen(reply.Calls[0].Args) { return } }": "agent.loop agent.repeats agent.detector",
	} {
		found := analyze(t, kit+others+"func f"+params+"{"+body+"}")
		first := slices.IndexFunc(found.LoopVerdicts, func(v Verdict) bool { return v.Func == "f" })
		got := ids(found.LoopVerdicts[first : first+1])
		for id := range strings.FieldsSeq(want) {
			if !slices.Contains(got, id) {
				t.Errorf("%s\nhas the reasons %v, and not %s", body, got, id)
			}
		}
	}
	if found := analyze(t, "package m; func f() { for {} }"); !found.Skipped.Holds() {
		t.Error("a package that is skipped must say so")
	}
}

func TestEveryExcuseHasAReason(t *testing.T) {
	for answer, want := range map[string]string{
		`"loading: " + err.Error()`:                           "tool.cause",
		`"no such ticket"`:                                    "tool.reason",
		`map[bool]string{}[errors.Is(err, context.Canceled)]`: "tool.examined",
	} {
		if got := ids(analyze(t, toolThatSays(answer)).HandlerVerdicts); !slices.Contains(got, want) {
			t.Errorf("%s has the reasons %v, and not %s", answer, got, want)
		}
	}
}
