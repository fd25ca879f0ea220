package retries

import (
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// plainRetry returns three attempts at an unseen call that repeat every failure, with a growing pause.
func plainRetry() *cycle {
	c := &cycle{
		Conduct: &study.Conduct{Function: "Ship", Holder: "Ship"},
		site:    &site.Site{Bound: site.Bound{Limit: site.Count, Attempts: 3}, Pause: site.Pause{Growth: catalog.Exponential}},
		fn:      &ir.Func{Results: []ir.TypeID{0}},
		guess:   guess.New(catalog.New(catalog.File{}).Words()),
	}
	c.calls("Dispatch")
	c.retries(func(catalog.Failure) bool { return true })
	return c
}

func (c *cycle) calls(name string) {
	c.main = study.Operation{Attempt: site.Attempt{Name: "api." + name, HasContext: true}, Callee: name}
	c.site.Attempt = c.main.Attempt
}

func (c *cycle) retries(test func(catalog.Failure) bool) {
	c.Reactions, c.site.Decisions = nil, nil
	for _, f := range catalog.StandardFailures() {
		d := site.Decision{Failure: f, Verdict: site.Stopped}
		if test(f) {
			d.Verdict = site.Retried
		}
		c.site.Decisions = append(c.site.Decisions, d)
		c.Reactions = append(c.Reactions, study.Reaction{Decision: d, Surfaced: true, Examined: true, Pauses: true})
	}
}

func (c *cycle) each(change func(*study.Reaction)) {
	for i := range c.Reactions {
		change(&c.Reactions[i])
	}
}

func (c *cycle) endless() { c.site.Bound = site.Bound{Limit: site.None} }

func (c *cycle) steady(attempts int) {
	c.site.Pause.Growth, c.site.Bound.Attempts = catalog.Constant, attempts
}

func TestKinds(t *testing.T) {
	message := site.Reason{ID: "wait.message", Basis: site.ByMessage}
	for _, test := range []struct {
		name   string
		change func(*cycle)
		kind   site.Kind
		reason string
	}{
		{"plain", func(*cycle) {}, site.Retry, ""},
		{"endless", (*cycle).endless, site.Retry, ""},
		{"session", func(c *cycle) { c.endless(); c.Session = true }, "", "session.loop"},
		{"counted session", func(c *cycle) { c.Session = true }, site.Wait, "session.loop"},
		{"service", func(c *cycle) { c.endless(); c.StaysOnSuccess = true }, "", "service.loop"},
		{"second step", func(c *cycle) {
			c.site.Bound.Attempts = 2
			c.each(func(r *study.Reaction) { r.Mends, r.Pauses = true, false })
		}, "", "repair.second-step"},
		{"local state", func(c *cycle) {
			c.site.Attempt.Reach = catalog.Local
			c.each(func(r *study.Reaction) { r.Surfaced = false })
		}, "", "poll.local"},
		{"answers only", func(c *cycle) {
			c.PollsState = true
			c.retries(func(f catalog.Failure) bool { return f.Name == catalog.Unlisted })
		}, "", "poll.answers"},
		{"failover", func(c *cycle) { c.FailsOver = true }, site.Failover, "failover.item"},
		{"conflicts", func(c *cycle) { c.retries(catalog.Failure.IsContention) }, site.Contention, "contention.errors"},
		{"absence", func(c *cycle) { c.retries(catalog.Failure.IsAbsence) }, site.Wait, "wait.absence"},
		{"probe", func(c *cycle) { c.main.Effect = catalog.Probe }, site.Wait, "wait.probes"},
		{"state", func(c *cycle) { c.PollsState = true }, site.Wait, "wait.state"},
		{"state of a write", func(c *cycle) { c.PollsState, c.main.Changes = true, true }, site.Retry, ""},
		{"message", func(c *cycle) { c.Awaits, c.notes = true, []site.Reason{message} }, site.Wait, "wait.message"},
		{"message of a write", func(c *cycle) { c.Awaits, c.notes, c.main.Changes = true, []site.Reason{message}, true }, site.Retry, ""},
		{"message, strict", func(c *cycle) { c.Awaits, c.notes, c.strict = true, []site.Reason{message}, true }, site.Retry, ""},
		{"function", func(c *cycle) { c.Function = "waitForIndex" }, site.Wait, "wait.function"},
		{"function, strict", func(c *cycle) { c.Function, c.strict = "waitForIndex", true }, site.Retry, ""},
		{"function with a word", func(c *cycle) { c.Function = "SyncHealthRecord" }, site.Retry, ""},
		{"thirty calls", func(c *cycle) { c.steady(30) }, site.Retry, ""},
		{"more calls", func(c *cycle) { c.steady(31) }, site.Wait, "wait.many-calls"},
		{"watch in the background", func(c *cycle) { c.endless(); c.calls("Watch"); c.fn.Results = nil }, site.Wait, "session.name"},
		{"follow for a caller", func(c *cycle) { c.endless(); c.calls("FollowUser") }, site.Retry, ""},
	} {
		c := plainRetry()
		test.change(c)
		c.Operations = []study.Operation{c.main}
		if kind, reason := c.kind(); kind != test.kind || reason.ID != test.reason {
			t.Errorf("%s: got kind %q by %q, want %q by %q", test.name, kind, reason.ID, test.kind, test.reason)
		}
	}
}
