package agentloop

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"example.com/src/agentloop/guard"
	"example.com/src/agentloop/model"
)

var errStuck = errors.New("stuck")

type Clerk struct {
	llm      model.Provider
	tools    model.Toolbox
	history  []model.Message
	past     []record
	watch    guard.Watch
	step     int
	maxSteps int
}

type record struct{ tool, digest string }

func (c *Clerk) remember(tool string, args map[string]any) {
	c.past = append(c.past, record{tool, fmt.Sprint(args)})
}

func (c *Clerk) circling() bool {
	n := len(c.past)
	return n > 1 && c.past[n-1].tool == c.past[n-2].tool && c.past[n-1].digest == c.past[n-2].digest
}

func (c *Clerk) tired() bool { return c.step >= c.maxSteps }

func (c *Clerk) InParallel(ctx context.Context) error {
	for ; c.step < c.maxSteps; c.step++ { // want "agentloop: InParallel does not notice"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		results := make([]model.Message, len(reply.Calls))
		var group sync.WaitGroup
		for i, call := range reply.Calls {
			group.Go(func() { results[i] = model.Answer(ctx, c.tools, call) })
		}
		group.Wait()
		c.history = append(c.history, results...)
	}
	return errStuck
}

func (c *Clerk) GuardedElsewhere(ctx context.Context) error {
	for !c.tired() {
		c.step++
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		for _, call := range reply.Calls {
			if !c.watch.Allows(call.Name, call.Args) {
				return errStuck
			}
			c.history = append(c.history, model.Answer(ctx, c.tools, call))
		}
	}
	return errStuck
}

func (c *Clerk) RecordsThenLooks(ctx context.Context) error {
	calls := 0
	for {
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		for _, call := range reply.Calls {
			c.remember(call.Name, call.Args)
			if calls++; calls > 40 || c.circling() {
				return errStuck
			}
			c.history = append(c.history, model.Answer(ctx, c.tools, call))
		}
	}
}

// The streak starts again with each new call, so it limits nothing.
func (c *Clerk) CountsOnlyTheStreak(ctx context.Context) error {
	var last map[string]any
	n := 0
	for { // want "agentloop: has no step limit, so"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		call := reply.Calls[0]
		if !reflect.DeepEqual(call.Args, last) {
			last, n = call.Args, 0
		}
		if n++; n > 2 {
			return errStuck
		}
		c.history = append(c.history, model.Answer(ctx, c.tools, call))
	}
}

func (c *Clerk) CountsOnlyFailures(ctx context.Context) error {
	failures := 0
	for { // want "agentloop: has no step limit, so"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		for _, call := range reply.Calls {
			result := model.Answer(ctx, c.tools, call)
			if result.Text == "" {
				failures++
			}
			if failures > 3 || !c.watch.Allows(call.Name, call.Args) {
				return errStuck
			}
			c.history = append(c.history, result)
		}
	}
}

func (c *Clerk) KeysByID(ctx context.Context) error {
	seen := map[string]bool{}
	for range 10 { // want "agentloop: KeysByID does not notice"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		for _, call := range reply.Calls {
			key := fmt.Sprint(call.ID, call.Name, call.Args)
			if seen[key] {
				return errStuck
			}
			seen[key] = true
			c.history = append(c.history, model.Answer(ctx, c.tools, call))
		}
	}
	return errStuck
}

func (c *Clerk) ForgetsEachStep(ctx context.Context) error {
	for range 10 { // want "agentloop: ForgetsEachStep does not notice"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		seen := map[string]bool{}
		for _, call := range reply.Calls {
			if key := fmt.Sprint(call.Name, call.Args); !seen[key] {
				seen[key] = true
				c.history = append(c.history, model.Answer(ctx, c.tools, call))
			}
		}
	}
	return errStuck
}

func (c *Clerk) advance(ctx context.Context) (done bool, err error) {
	reply, err := c.llm.Chat(ctx, c.history)
	if err != nil {
		return false, err
	}
	for _, call := range reply.Calls {
		c.history = append(c.history, model.Answer(ctx, c.tools, call))
	}
	return len(reply.Calls) == 0, nil
}

func (c *Clerk) StepsInAHelper(ctx context.Context) error {
	for range 10 { // want "agentloop: StepsInAHelper does not notice"
		if done, err := c.advance(ctx); done || err != nil {
			return err
		}
	}
	return errStuck
}

func (c *Clerk) CopiesTheCall(ctx context.Context, audit func(model.ToolCall, model.Message)) error {
	for range 10 { // want "agentloop: CopiesTheCall does not notice"
		reply, err := c.llm.Chat(ctx, c.history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		var pending *model.ToolCall
		for _, call := range reply.Calls {
			if audit != nil {
				trace := model.ToolCall{Name: call.Name}
				audit(trace, model.Message{Role: "tool", CallID: call.ID})
				pending = &trace
			}
			c.history = append(c.history, model.Answer(ctx, c.tools, call))
		}
		fmt.Println(pending)
	}
	return errStuck
}

// A break would send the last question with calls that have no result.
func (c *Clerk) AsksOnceMore(ctx context.Context, history []model.Message) *model.Message {
	for range 10 { // want "agentloop: AsksOnceMore does not notice"
		reply, err := c.llm.Chat(ctx, history)
		if err != nil || len(reply.Calls) == 0 {
			return reply
		}
		history = append(history, *reply)
		for _, call := range reply.Calls {
			history = append(history, model.Answer(ctx, c.tools, call))
		}
	}
	summary, _ := c.llm.Chat(ctx, history)
	return summary
}
