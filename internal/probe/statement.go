package probe

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/catalog/sqltext"
)

// statementMark carries a SQL statement from the call that takes it to the one that runs it.
const statementMark = hole + "sql"

// statementOf returns the SQL statement that a call runs, or nil. A call that the
// catalog does not describe runs one if it is given text that reads as SQL.
func (m *machine) statementOf(c *call) *value {
	if c.effect() == catalog.SQL {
		return c.arg(c.entry.Query)
	}
	if c.reach == catalog.Pure || c.reach == catalog.Local || c.logs || strings.HasPrefix(c.short, "Prepare") {
		return nil
	}
	if i := slices.IndexFunc(c.params(), isStatement); i >= 0 {
		return c.params()[i]
	}
	if c.isMethod() {
		if i := slices.IndexFunc(c.args[0].marks, func(m mark) bool { return m.name == statementMark }); i >= 0 {
			return c.args[0].marks[i].val
		}
	}
	return nil
}

func isStatement(v *value) bool { return v.kind == text && sqltext.IsStatement(v.str) }

func (m *machine) describeStatement(c *call, op *operation, query *value) {
	op.open, op.attempt.Effect, op.attempt.Reach = op.open || query.from(fromParam) && query.kind != text, "", catalog.Remote
	statement := sqltext.Parse(query.template())
	op.sql, op.begins = true, statement.Begins
	if statement.Reads {
		op.attempt.Effect = catalog.Read
	}
	if statement.Pings {
		op.attempt.Effect = catalog.Probe
	}
	if statement.Doubles == "" {
		return
	}
	arguments := m.deep(&c.world, c.params()...)
	keyed := slices.ContainsFunc(statement.Columns, func(column string) bool { return m.isKeyName(column) || m.words.Identities.Is(column) })
	// By custom, a table's own key comes first.
	keyed = keyed || len(statement.Columns) > 0 && naturalKeys.Ends(statement.Columns[0])
	op.attempt.Effect = catalog.Write
	op.write = &write{what: statement.Verb, harm: statement.Doubles, hidden: keyed, payload: arguments.taint}
	inTransaction := c.entry != nil && c.entry.Transaction || c.isMethod() && transactionWords.In(c.args[0].typ.Base().Name)
	op.pending = inTransaction || m.trial != nil && m.trial.transactions > 0 || opensTransaction(c.trace.sent)
}

// opensTransaction reports whether an earlier operation of the pass begins a transaction.
func opensTransaction(sent *sending) bool {
	for ; sent != nil; sent = sent.next {
		if sent.op.begins || strings.HasPrefix(sent.op.known.short, "Begin") {
			return true
		}
	}
	return false
}

// opensDatabase reports whether a write is one that a transaction can roll back.
func opensDatabase(c *call) bool {
	hasTransactions := func(entry catalog.Call) bool { return entry.Transaction || entry.Effect == catalog.SQL }
	if c.library != nil && slices.ContainsFunc(c.library.Calls, hasTransactions) {
		return true
	}
	return databases.In(c.knowledge.name)
}

// committed returns the first write of the transaction that a commit ends.
func committed(sent *sending) (first *write) {
	for ; sent != nil; sent = sent.next {
		if sent.op.pending && sent.op.write != nil && !sent.op.write.uncertain {
			first = sent.op.write
		}
	}
	return first
}
