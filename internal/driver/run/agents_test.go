package run_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/why"
	"github.com/retrylint/retrylint/internal/suite"
)

const agent = `package m

type ToolCall struct{ ID, Name, Args string }
type Message struct { Role, Text, ToolCallID string; Calls []ToolCall }
type ToolResult struct { Output string; IsError bool }

var (
	chat     func([]Message) (Message, error)
	fetch    func(string) (string, error)
	readLine func() string
)

func Talk(past []Message) {
	for { // talks
		readLine()
		reply, err := chat(past)
		if err != nil || reply.Calls == nil {
			return
		}
		past = append(past, Message{Role: "tool", ToolCallID: reply.Calls[0].ID})
	}
}

func Work(past []Message) {
	for { // works
		reply, err := chat(past)
		if err != nil || reply.Calls == nil {
			return
		}
		past = append(past, Message{Role: "tool", ToolCallID: reply.Calls[0].ID})
	}
}

func Clear(id string) ToolResult {
	if _, err := fetch(id); err != nil {
		return ToolResult{Output: "no such ticket", IsError: true}
	}
	return ToolResult{}
}

func Vague(id string) ToolResult {
	if _, err := fetch(id); err != nil {
		return ToolResult{Output: "error", IsError: true}
	}
	return ToolResult{}
}
`

func TestAgentsAreExplained(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/m\n\ngo 1.26\n", "m.go": agent} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	listing, err := load.Query{Dir: dir, Patterns: []string{"."}}.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	rules := suite.New(func() suite.Settings { return suite.Settings{} })
	explanation, err := run.Explain(listing.Check(), rules, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	for line, wants := range map[string][]string{
		"// talks":         {"quiet: it waits for new input", "agent.input", `"readLine"`},
		"// works":         {"has no step limit", "agent.model"},
		`"no such ticket"`: {"tool handler in Clear", "quiet", "tool.reason"},
		`Output: "error"`:  {"tool handler in Vague", "tells the model only", "tool.vague"},
	} {
		subjects := explanation.At(1 + strings.Count(agent[:strings.Index(agent, line)], "\n"))
		if len(subjects) != 1 {
			t.Fatalf("%s stands for %d subjects", line, len(subjects))
		}
		var out strings.Builder
		if err := why.Write(&out, []why.Subject{subjects[0].Subject}, dir); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s is explained without %q:\n%s", line, want, &out)
			}
		}
		t.Log(&out)
	}
}
