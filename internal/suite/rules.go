package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/passes/agentloop"
	"github.com/retrylint/retrylint/passes/blindretry"
	"github.com/retrylint/retrylint/passes/deadretry"
	"github.com/retrylint/retrylint/passes/deafsleep"
	"github.com/retrylint/retrylint/passes/dirtyretry"
	"github.com/retrylint/retrylint/passes/errortext"
	"github.com/retrylint/retrylint/passes/freshkey"
	"github.com/retrylint/retrylint/passes/hotretry"
	"github.com/retrylint/retrylint/passes/leakedresponse"
	"github.com/retrylint/retrylint/passes/losterror"
	"github.com/retrylint/retrylint/passes/nestedretry"
	"github.com/retrylint/retrylint/passes/permanentretry"
	"github.com/retrylint/retrylint/passes/retryafter"
	"github.com/retrylint/retrylint/passes/retrypolicy"
	"github.com/retrylint/retrylint/passes/sharedkey"
	"github.com/retrylint/retrylint/passes/spentbody"
	"github.com/retrylint/retrylint/passes/toolerror"
	"github.com/retrylint/retrylint/passes/unboundedretry"
	"github.com/retrylint/retrylint/passes/unkeyedwrite"
	"github.com/retrylint/retrylint/passes/weakbackoff"
)

// A Rule is one kind of finding.
type Rule struct {
	Name   string
	Strict bool // only the strict profile turns it on

	// Analyzer reports the rule's findings, and nothing while the rule is off.
	// Its Doc is the rule's doc.md.
	Analyzer *analysis.Analyzer
}

// table returns the rules as their packages make them, in order of priority:
// when two fixes conflict, the earlier rule's is applied first.
func (s *Suite) table() []Rule {
	return []Rule{
		{Analyzer: deadretry.New(s.Model)},
		{Analyzer: dirtyretry.New(s.Model)},
		{Analyzer: freshkey.New(s.Model)},
		{Analyzer: sharedkey.New(s.Model)},
		{Analyzer: unkeyedwrite.New(s.Model)},
		{Analyzer: spentbody.New(s.Model)},
		{Analyzer: leakedresponse.New(s.Model)},
		{Analyzer: losterror.New(s.Model)},
		{Analyzer: blindretry.New(s.Model)},
		{Analyzer: permanentretry.New(s.Model)},
		{Analyzer: unboundedretry.New(s.Model)},
		{Analyzer: nestedretry.New(s.Model)},
		{Analyzer: retryafter.New(s.Model)},
		{Analyzer: hotretry.New(s.Model)},
		{Analyzer: agentloop.New(s.Agents)},
		{Analyzer: toolerror.New(s.Model, s.Agents)},
		{Analyzer: retrypolicy.New(s.Model, s.callers)},
		{Analyzer: weakbackoff.New(s.Model), Strict: true},
		{Analyzer: errortext.New(s.Model), Strict: true},
		{Analyzer: deafsleep.New(s.Model), Strict: true},
	}
}
