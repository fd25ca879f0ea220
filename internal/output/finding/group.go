package finding

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/rule"
)

// A Cause is the place where one edit would cure a finding, and any others that come from it. See [rule.Cause].
type Cause struct {
	Span
	Name   string
	Call   string // stands for the finding in the list of the cause's calls
	Within bool
}

// Group returns sorted findings as they are shown, with one for those of a rule and a package that share a cause.
// That has the fix of its first call. It comes after the gate, which counts each call.
func Group(findings []Finding) []Finding {
	type key struct {
		rule, pkg string
		cause     token.Position
	}
	keyOf := func(f Finding) key {
		if !f.Cause.Start.IsValid() {
			return key{}
		}
		return key{f.Rule, f.Package, f.Cause.Start}
	}
	var shown []Finding
	within := func(f Finding) bool { return f.Cause.Within }
	for _, group := range rule.Groups(findings, keyOf, func(f Finding) rule.Level { return f.Level }, within) {
		one := group[0]
		if len(group) > 1 || within(one) {
			one.Span, one.Message, one.Trace = one.Cause.Span, rule.GroupMessage(one.Message, len(group), one.Cause.Name), nil
			one.Func, one.Operation = one.Cause.Name, "" // so that its fingerprint outlasts any one call
			for i, f := range group {
				if one.Trace = append(one.Trace, Step{f.Span, f.Cause.Call}); i == 0 {
					one.Trace = append(one.Trace, f.Trace...)
				}
			}
		}
		shown = append(shown, one)
	}
	return Sort(shown)
}
