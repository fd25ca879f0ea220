package effects

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/catalog/sqltext"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// statementKey carries a SQL statement from the call that takes it to the one that runs it.
const statementKey = value.Hole + "sql"

// Carrying returns the keys by which a value carries a statement to the call that runs it.
func Carrying(query *value.Value) []value.KeyPart {
	return []value.KeyPart{{Name: statementKey, Value: query, Identity: true}}
}

// StatementOf returns the SQL statement that a call runs, or nil. A call that the
// catalog does not describe runs one if it is given text that reads as SQL.
func (d Describer) StatementOf(c *calls.Call) *value.Value {
	switch {
	case c.Effect() == catalog.SQL:
		return c.Arg(c.Entry.Query)
	case c.Reach == catalog.Pure, c.Reach == catalog.Local, c.Logs, d.Guessed(d.Guess.Prepare(c.Short)):
		return nil
	}
	if i := slices.IndexFunc(c.Params(), isStatement); i >= 0 {
		return c.Params()[i]
	}
	if c.IsMethod() {
		if i := slices.IndexFunc(c.Args[0].Keys, func(k value.KeyPart) bool { return k.Name == statementKey }); i >= 0 {
			return c.Args[0].Keys[i].Value
		}
	}
	return nil
}

// PreparedBy returns the statement that a call prepares outside a transaction, or nil.
func (d Describer) PreparedBy(c *calls.Call) *value.Value {
	i := slices.IndexFunc(c.Params(), isStatement)
	if i < 0 || !d.Guessed(d.Guess.Prepare(c.Short)) || d.Guessed(d.Guess.TransactionName(c.Name)) {
		return nil
	}
	return c.Params()[i]
}

func isStatement(v *value.Value) bool { return v.Kind == value.Text && sqltext.IsStatement(v.Str) }

func (d Describer) describeStatement(c *calls.Call, op *state.Operation, query *value.Value) {
	statement := sqltext.Parse(query.Template())
	op.Open = op.Open || query.DependsOn(value.FromParam) && query.Kind != value.Text
	op.SQL, op.Begins, op.Attempt.Effect, op.Attempt.Reach = true, statement.Begins, "", catalog.Remote
	if statement.Reads {
		op.Attempt.Effect = catalog.Read
	}
	if statement.Pings {
		op.Attempt.Effect = catalog.Probe
	}
	if statement.Doubles == "" {
		return
	}
	op.Attempt.Effect, op.Pending = catalog.Write, d.inTransaction(c)
	op.Write = &state.Write{
		What: statement.Verb, Consequence: statement.Doubles, Payload: d.ProvenanceOf(&c.Path, c.Params()...).Taint,
	}
	d.findKeyColumns(c, statement.Columns, op.Write)
}

// findKeyColumns finds the values of the columns by which a table refuses a second row.
func (d Describer) findKeyColumns(c *calls.Call, columns []string, wr *state.Write) {
	var values []*value.Value
	if c.Sig.Variadic {
		values, _ = d.Elements(&c.Path, c.Args[len(c.Args)-1])
	}
	for i, column := range columns {
		isKey := d.IsKeyName(column)
		switch {
		case !isKey && !d.Guessed(d.Guess.UniqueColumn(column)):
		case len(values) != len(columns):
			wr.Hidden = true
		default:
			wr.Keys = append(wr.Keys, value.KeyPart{Name: column, Value: values[i], SetAt: d.Here(), Identity: !isKey})
		}
	}
	for f := c.Frame; f != nil && len(wr.Keys) == 0 && len(columns) > 0; f = f.Parent {
		wr.Hidden = wr.Hidden || d.IsUnique(f.Func.Unit(), columns)
	}
}

// inTransaction reports whether a statement waits for a commit.
func (d Describer) inTransaction(c *calls.Call) bool {
	switch {
	case c.Entry != nil && c.Entry.Transaction:
		return true
	case isPool(c):
		return sentAny(c.Trace.Sent, func(op *state.Operation) bool { return op.Begins })
	}
	return d.isGivenTransaction(c) || d.isTransactionOpen(c)
}

// isGivenTransaction reports whether a call's receiver or one of its arguments is a transaction.
func (d Describer) isGivenTransaction(c *calls.Call) bool {
	return slices.ContainsFunc(c.Args, func(arg *value.Value) bool {
		t := arg.Type.Base()
		if t.Is("database/sql", "Tx") {
			return true
		}
		// A payload may be a transaction too, of a bank or a blockchain.
		isHandle := t.Kind == ir.Interface || t.Name == "Tx" || c.IsMethod() && arg == c.Args[0]
		return isHandle && d.Guessed(d.Guess.TransactionName(t.Name))
	})
}

// isTransactionOpen reports whether a call lies in the callback of a transaction, or follows one's beginning in its pass.
func (d Describer) isTransactionOpen(c *calls.Call) bool {
	if d.Scenario.Transactions > 0 {
		return true
	}
	for sent := c.Trace.Sent; sent != nil && sent.Op.Callee.Effect() != catalog.Commit; sent = sent.Next {
		if sent.Op.Begins || d.Guessed(d.Guess.Begin(sent.Op.Callee.Short)) {
			return true
		}
	}
	return false
}

// isRolledBack reports whether a write that is no statement is undone with the transaction that it is made in.
func (d Describer) isRolledBack(c *calls.Call, entry *catalog.Call) bool {
	switch {
	case entry.Transaction:
		return true
	case c.Library != nil && entry.Effect == catalog.Write:
		return (d.isTransactionOpen(c) || d.Guessed(d.Guess.TransactionName(strings.TrimSuffix(c.Text, c.Short)))) && d.isDatabase(c)
	case d.isGivenTransaction(c):
		return true
	}
	return d.isTransactionOpen(c) && d.Guessed(d.Guess.Bookkeeping(c.Name, c.Text))
}

// isPool holds for a method of a pool of connections, which runs a statement outside any transaction that is open.
func isPool(c *calls.Call) bool {
	if !c.IsMethod() || c.Target.Dynamic {
		return false
	}
	t := c.Args[0].Type.Base()
	return t.Is("database/sql", "DB") || t.Name == "Pool" && strings.HasSuffix(t.Pkg, "/pgxpool")
}

func sentAny(sent *state.OpList, holds func(*state.Operation) bool) bool {
	for ; sent != nil; sent = sent.Next {
		if holds(sent.Op) {
			return true
		}
	}
	return false
}

// isDatabase reports whether a write is one that a transaction can roll back.
func (d Describer) isDatabase(c *calls.Call) bool {
	hasTransactions := func(entry catalog.Call) bool { return entry.Transaction || entry.Effect == catalog.SQL }
	return c.Library != nil && slices.ContainsFunc(c.Library.Calls, hasTransactions) || d.Guessed(d.Guess.Database(c.Name))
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
