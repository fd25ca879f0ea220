// Package forms holds loops and guards in their less usual forms.
package forms

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

type Call struct {
	ID, Tool string
	Input    json.RawMessage
}

type Reply struct {
	Text  string
	Calls []Call
}

type Turn struct{ Speaker, Text string }
type Brain interface {
	Respond(ctx context.Context, t []Turn) (Reply, error)
}

type Planner interface {
	Plan(ctx context.Context, t []Turn) (Reply, error)
}

type Tool interface {
	Run(ctx context.Context, in json.RawMessage) (string, error)
}

type Agent struct {
	b      Brain
	p      Planner
	tools  map[string]Tool
	budget int
	c      *openai.Client
	d      Detector
	log    []string
}

type Detector interface {
	Observe(name string, in []byte) bool
}

func (a *Agent) MessagesWithoutARole(ctx context.Context, t []Turn) (string, error) {
	for { // want "agentloop: no step limit and"
		r, err := a.b.Respond(ctx, t)
		if err != nil || len(r.Calls) == 0 {
			return r.Text, err
		}
		for _, c := range r.Calls {
			out, err := a.tools[c.Tool].Run(ctx, c.Input)
			if err != nil {
				out = err.Error()
			}
			t = append(t, Turn{"tool", out})
		}
	}
}

func (a *Agent) QuestionUnderAnotherName(ctx context.Context, t []Turn) (string, error) {
	for { // want "agentloop: no step limit and"
		r, err := a.p.Plan(ctx, t)
		if err != nil || len(r.Calls) == 0 {
			return r.Text, err
		}
		for _, c := range r.Calls {
			out, _ := a.tools[c.Tool].Run(ctx, c.Input)
			t = append(t, Turn{"tool", out})
		}
	}
}

type Text interface {
	Complete(ctx context.Context, prompt string) (string, error)
}

type Action struct{ Name, Input string }

func parseAction(s string) (Action, bool) { n, i, ok := strings.Cut(s, ":"); return Action{n, i}, ok }
func CallsInTheText(ctx context.Context, m Text, tools map[string]func(string) string, prompt string) (string, error) {
	for range 10 { // want "agentloop: does not notice"
		out, err := m.Complete(ctx, prompt)
		if err != nil {
			return "", err
		}
		act, ok := parseAction(out)
		if !ok {
			return out, nil
		}
		prompt += "Observation: " + tools[act.Name](act.Input)
	}
	return "", errors.New("stuck")
}

func (a *Agent) ask(ctx context.Context, m []openai.ChatCompletionMessage) (openai.ChatCompletionMessage, error) {
	r, err := a.c.CreateChatCompletion(ctx, openai.ChatCompletionRequest{Messages: m})
	if err != nil {
		return openai.ChatCompletionMessage{}, err
	}
	return r.Choices[0].Message, nil
}

func res(c openai.ToolCall) openai.ChatCompletionMessage {
	return openai.ChatCompletionMessage{Role: "tool", ToolCallID: c.ID, Content: c.Function.Name}
}

func (a *Agent) DetectorBehindAnInterface(ctx context.Context, m []openai.ChatCompletionMessage) error {
	for a.budget > 0 {
		a.budget--
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			if a.d.Observe(c.Function.Name, []byte(c.Function.Arguments)) {
				return errors.New("stuck")
			}
			m = append(m, res(c))
		}
	}
	return nil
}

func (a *Agent) DeadlineIsNoStepLimit(ctx context.Context, m []openai.ChatCompletionMessage) error {
	seen := map[string]int{}
	for end := time.Now().Add(time.Minute); time.Now().Before(end); { // want "agentloop: no step limit, so"
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			if seen[c.Function.Name+c.Function.Arguments]++; seen[c.Function.Name+c.Function.Arguments] > 2 {
				return errors.New("stuck")
			}
			m = append(m, res(c))
		}
	}
	return nil
}

func (a *Agent) CounterNeverAdvanced(ctx context.Context, m []openai.ChatCompletionMessage, maxSteps int) error {
	seen := map[openai.FunctionCall]bool{}
	for step := 0; step < maxSteps; { // want "agentloop: no step limit, so"
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			if seen[c.Function] {
				return errors.New("stuck")
			}
			seen[c.Function] = true
			m = append(m, res(c))
		}
	}
	return nil
}

func (a *Agent) OnlyLogsTheArguments(ctx context.Context, m []openai.ChatCompletionMessage) error {
	for i := range 5 { // want "agentloop: does not notice"
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			if c.Function.Arguments == "" {
				continue
			}
			a.log = append(a.log, fmt.Sprint(i, c.Function.Name, c.Function.Arguments))
			m = append(m, res(c))
		}
	}
	return nil
}

func same(a, b []openai.ToolCall) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].Function != b[i].Function {
			return false
		}
	}
	return true
}

func (a *Agent) ComparesBatches(ctx context.Context, m []openai.ChatCompletionMessage) error {
	var prev []openai.ToolCall
	for n := 1; n <= 5; n++ {
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		if same(prev, r.ToolCalls) {
			return errors.New("stuck")
		}
		prev = r.ToolCalls
		for _, c := range r.ToolCalls {
			m = append(m, res(c))
		}
	}
	return nil
}

func (a *Agent) GuardsInClosures(ctx context.Context, m []openai.ChatCompletionMessage) error {
	var recent []string
	stuck := func(c openai.ToolCall) bool {
		b, _ := json.Marshal(c.Function)
		recent = append(recent, string(b))
		n := len(recent)
		return n > 2 && recent[n-1] == recent[n-2]
	}
	steps := 0
	defer func() { fmt.Println(steps) }()
	for {
		steps++
		if steps > 20 {
			return errors.New("stuck")
		}
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			if stuck(c) {
				return nil
			}
			m = append(m, res(c))
		}
	}
}

func (a *Agent) RecursiveClosure(ctx context.Context, m []openai.ChatCompletionMessage) error {
	var step func() error
	step = func() error {
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			m = append(m, res(c))
		}
		return step() // want "agentloop: no step limit and"
	}
	return step()
}

func (a *Agent) FunctionMessages(ctx context.Context, m []openai.ChatCompletionMessage) error {
	for { // want "agentloop: no step limit and"
		r, err := a.ask(ctx, m)
		if err != nil || r.FunctionCall == nil {
			return err
		}
		var in struct{ City string }
		json.Unmarshal([]byte(r.FunctionCall.Arguments), &in)
		m = append(m, r, openai.ChatCompletionMessage{Role: "function", Name: r.FunctionCall.Name, Content: strings.ToUpper(in.City)})
	}
}

func (a *Agent) AsksAgainOnlyForValidJSON(ctx context.Context, m []openai.ChatCompletionMessage) (out struct{ X int }, err error) {
	for range 3 {
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return out, err
		}
		c := r.ToolCalls[0]
		if err = json.Unmarshal([]byte(c.Function.Arguments), &out); err == nil {
			return out, nil
		}
		m = append(m, r, openai.ChatCompletionMessage{Role: "tool", ToolCallID: c.ID, Content: err.Error()})
	}
	return out, errors.New("stuck")
}

func (a *Agent) CountsOnlyNames(ctx context.Context, m []openai.ChatCompletionMessage) error {
	used := map[string]int{}
	for range 5 { // want "agentloop: does not notice"
		r, err := a.ask(ctx, m)
		if err != nil || len(r.ToolCalls) == 0 {
			return err
		}
		for _, c := range r.ToolCalls {
			used[c.Function.Name]++
			m = append(m, res(c))
		}
	}
	return nil
}
