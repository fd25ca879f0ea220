package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/catalog/sqltext"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// statementKey carries a SQL statement from the call that takes it to the one that runs it.
const statementKey = value.Hole + "sql"

// statementOf returns the SQL statement that a call runs, or nil. A call that the
// catalog does not describe runs one if it is given text that reads as SQL.
func (m *Interpreter) statementOf(c *calls.Call) *value.Value {
	if c.Effect() == catalog.SQL {
		return c.Arg(c.Entry.Query)
	}
	if c.Reach == catalog.Pure || c.Reach == catalog.Local || c.Logs || strings.HasPrefix(c.Short, "Prepare") {
		return nil
	}
	if i := slices.IndexFunc(c.Params(), isStatement); i >= 0 {
		return c.Params()[i]
	}
	if c.IsMethod() {
		if i := slices.IndexFunc(c.Args[0].Keys, func(m value.KeyPart) bool { return m.Name == statementKey }); i >= 0 {
			return c.Args[0].Keys[i].Value
		}
	}
	return nil
}

func isStatement(v *value.Value) bool { return v.Kind == value.Text && sqltext.IsStatement(v.Str) }

func (m *Interpreter) describeStatement(c *calls.Call, op *state.Operation, query *value.Value) {
	op.Open, op.Attempt.Effect, op.Attempt.Reach = op.Open || query.DependsOn(value.FromParam) && query.Kind != value.Text, "", catalog.Remote
	statement := sqltext.Parse(query.Template())
	op.SQL, op.Begins = true, statement.Begins
	if statement.Reads {
		op.Attempt.Effect = catalog.Read
	}
	if statement.Pings {
		op.Attempt.Effect = catalog.Probe
	}
	if statement.Doubles == "" {
		return
	}
	arguments := m.ProvenanceOf(&c.Path, c.Params()...)
	keyed := slices.ContainsFunc(statement.Columns, func(column string) bool { return m.IsKeyName(column) || m.Words.Identities.Is(column) })
	// By custom, a table's own key comes first.
	keyed = keyed || len(statement.Columns) > 0 && guess.NaturalKeys.Ends(statement.Columns[0])
	op.Attempt.Effect = catalog.Write
	op.Write = &state.Write{What: statement.Verb, Consequence: statement.Doubles, Hidden: keyed, Payload: arguments.Taint}
	inTransaction := c.Entry != nil && c.Entry.Transaction || c.IsMethod() && guess.TransactionWords.In(c.Args[0].Type.Base().Name)
	op.Pending = inTransaction || m.inTrial() && m.Scenario.Transactions > 0 || opensTransaction(c.Trace.Sent)
}

// opensTransaction reports whether an earlier operation of the pass begins a transaction.
func opensTransaction(sent *state.OpList) bool {
	for ; sent != nil; sent = sent.Next {
		if sent.Op.Begins || strings.HasPrefix(sent.Op.Callee.Short, "Begin") {
			return true
		}
	}
	return false
}

// opensDatabase reports whether a write is one that a transaction can roll back.
func opensDatabase(c *calls.Call) bool {
	hasTransactions := func(entry catalog.Call) bool { return entry.Transaction || entry.Effect == catalog.SQL }
	if c.Library != nil && slices.ContainsFunc(c.Library.Calls, hasTransactions) {
		return true
	}
	return guess.Databases.In(c.Callee.Name)
}

// committed returns the first write of the transaction that a commit ends.
func committed(sent *state.OpList) (first *state.Write) {
	for ; sent != nil; sent = sent.Next {
		if sent.Op.Pending && sent.Op.Write != nil && !sent.Op.Write.Uncertain {
			first = sent.Op.Write
		}
	}
	return first
}
