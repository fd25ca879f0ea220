package probe

import (
	"cmp"
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// An operation is one execution of a call that can fail and whose body is not followed.
type operation struct {
	id    id              // the same in every pass
	top   id              // of the call in the site that leads to it
	soft  bool            // it stands for an error that visible code returns by itself
	error catalog.Failure // what that error is

	attempt   site.Attempt
	at        place
	call      token.Pos // of the attempt's call in the function under study
	names     []string  // of the functions from the one under study down to it
	known     *knowledge
	http      bool
	method    string // of an HTTP request, if it is known
	mayLog    bool   // its body is not followed, and has a call that logs
	usersCode bool   // it is the user's code, out of sight

	inputs      taint // what its arguments depend on
	drawsNumber bool  // one of them is a random integer
	context     *value
	open        bool // what it does is chosen by the caller of the function under study
	callback    bool // it is a func value that this caller passes
	condition   bool // it is a func value that says whether something holds

	write       *write
	sql, begins bool // it runs a statement; that begins a transaction
	pages       bool // its success moves the site on to the next page
	retried     bool // it lies within a retry of the attempt's own
	pending     bool // its write waits for a commit
	readers     []id
	spent       *site.Resource // a reader that it finds consumed
	builtIn     *site.Inner    // the retries of its SDK
}

// operate runs an operation: it succeeds, or fails as the trial wants.
func (m *machine) operate(c *call) []outcome {
	if outcomes, ok := m.throughTransport(c); ok {
		return outcomes
	}
	t := m.trial
	if m.audit != nil {
		op := m.newOperation(c)
		m.audit.observeOperation(m, c, op)
		return m.succeed(c, op, nilVal)
	}
	m.handOverTo(c)
	readAnswer(c)
	if t == nil || t.following {
		return m.succeed(c, &operation{}, nil)
	}
	op := m.newOperation(c)
	m.consume(&c.world, op)
	return t.perform(m, c, op)
}

func (m *machine) newOperation(c *call) *operation {
	w := &c.world
	op := &operation{id: c.frame.path.with(c.frame.spot()).named(c.symbol()), at: m.here(), known: c.knowledge, context: c.context()}
	op.attempt = site.Attempt{Reach: c.reach, Effect: c.effect(), GRPC: c.library != nil && c.library.GRPC || isStub(c)}
	for f := c.frame; f != nil; f = f.parent {
		op.names = append([]string{declared(f.fn.Name)}, op.names...)
	}
	op.names = append(op.names, c.short)
	op.callback = c.value != nil && c.value.from(fromParam)
	op.open, op.condition = op.callback, isCondition(c)
	op.inputs = m.inputsOf(w, c.args).taint
	op.drawsNumber = slices.ContainsFunc(c.args, func(arg *value) bool {
		return arg.from(fromRandom) && (arg.kind == number || arg.typ.Kind == ir.Int)
	})
	if c.value != nil {
		op.inputs |= c.value.taint
	}
	if m.trial != nil {
		m.trial.place(m, c, op)
	}

	switch request, query := m.requestOf(c), m.statementOf(c); {
	case request != nil:
		m.describeRequest(c, op, request)
	case query != nil:
		m.describeStatement(c, op, query)
	default:
		m.describeCall(c, op)
	}
	if op.attempt.GRPC && op.attempt.Reach == "" {
		op.attempt.Reach = catalog.Remote
	}
	if c.effect() == catalog.Blunt {
		op.attempt.Blunt, op.attempt.Effect = true, ""
	}
	if c.reach == "" && c.entry == nil && (m.runsCommand(c) || !op.http && (removers.Starts(c.short) || removers.Ends(c.short))) {
		op.attempt.Blunt = true
	}
	if c.body != nil && c.reach == "" {
		below := m.spanOf(c.body)
		if op.mayLog = below.logs; below.remote {
			op.attempt.Reach = catalog.Remote
		} else if below.blunt {
			op.attempt.Reach, op.attempt.Blunt = catalog.Local, true
		}
	}
	op.attempt.HasContext = op.context != nil
	op.builtIn = m.builtInRetry(c, op)
	return op
}

// runsCommand reports whether a call's name, receiver or arguments show that it runs a subprocess.
func (m *machine) runsCommand(c *call) bool {
	return m.isCommand(c.short) || c.callee != nil && strings.HasPrefix(c.callee.Name, "Cmd.") ||
		slices.ContainsFunc(c.params(), func(arg *value) bool { return arg.typ.Is("os/exec", "Cmd") })
}

// isCommand reports whether a function is named for running a subprocess.
func (m *machine) isCommand(name string) bool {
	return m.words.Commands.Starts(name) || executors.Starts(name) && commandNouns.Ends(name)
}

// isStub reports whether the call is a method of a generated gRPC client.
func isStub(c *call) bool {
	return c.sig.Variadic && c.paramType(len(c.sig.Vars)-1).Elem().Is("google.golang.org/grpc", "CallOption")
}

// succeed returns the results of an operation that works. If err is nil, it is not known whether it does.
func (m *machine) succeed(c *call, op *operation, err *value) []outcome {
	l := lineage{taint: fromResult | op.inputs&fromItem | m.takesItem(c)}
	if m.trial == nil && m.audit == nil {
		l.taint = fromEarlier
	} else if c.reach == catalog.Local || c.effect() == catalog.Decode {
		// What is read from a failed response is part of the failure.
		l = m.deep(&c.world, c.args...)
		l.taint &^= fromEarlier
		if l.taint |= m.takesItem(c); l.taint&fromBody == 0 {
			l.taint |= fromResult
		}
		if l.taint&fromRandom != 0 {
			m.newDraw(c, &l)
			if buffer := c.arg(2); buffer.typ.Kind == ir.List {
				m.overwrite(&c.world, buffer, c.name, l)
			}
		}
	}
	if failed := c.trace.failed; failed != nil && m.trial != nil && !m.trial.usual[op.id] && (op.inputs&(fromFailure|fromCause) != 0 || op.isLike(failed)) {
		// The answer may depend on the failure if the call is shown it, or is the failed one written out again.
		l.taint |= fromBody
	}
	m.fillArguments(c, l)
	if i := slices.IndexFunc(c.params(), isStatement); i >= 0 && strings.HasPrefix(c.short, "Prepare") && !transactionWords.In(c.knowledge.name) {
		l.marks = []mark{{name: statementMark, val: c.params()[i], identity: true}}
	}
	if err == nil {
		err = someValue(c.name.with(14), noType, cmp.Or(l.taint&fromEarlier, fromResult)|fromUnseen|l.taint&fromBody)
	}
	results := c.results(l, err)
	for i, v := range results {
		if v == err || v.kind != unknown {
			continue
		}
		if v.typ.Reader {
			m.madeAt[v.id] = m.here().inner
		}
		v.solid = err.kind == null && (v.typ.Kind == ir.Pointer || v.typ.Kind == ir.Interface)
		if err.kind == null && isAnswerType(v.typ) {
			v.aspect = goodAnswer
		}
		if i == 0 && c.entry != nil && c.entry.Deferred {
			v.aspect, v.solid, v.fields = pending, true, []field{{val: err}}
		}
	}
	return c.gives(results...)
}

func isAnswerType(t *ir.Type) bool {
	base := t.Base()
	return t.Kind == ir.Pointer && base.Name == "Response" ||
		t.Kind == ir.Pointer && strings.HasSuffix(base.Name, "Response") && slices.ContainsFunc(base.Vars, func(v ir.Var) bool { return v.Name == "StatusCode" })
}

// fail returns the results of an operation that fails: with a response, or with an error.
func (m *machine) fail(c *call, op *operation, answered bool) outcome {
	w := c.world
	t := w.note()
	if t.failedPass != m.trial.pass || t.failed == nil {
		t.hits, t.inner = 0, nil
	}
	t.since = since{openAnswer: answered && op.http && op.method != http.MethodHead && c.resultType().Is("net/http", "Response"), told: t.told && t.failed != nil}
	t.failed, t.failedPass, t.sentBefore = op, m.trial.pass, t.sent
	t.hits++
	if op.builtIn != nil && slices.Contains(op.builtIn.Library.Retry.On, m.current().Name) {
		t.inner = op.builtIn
	}

	for i, arg := range c.params() {
		if t := c.paramType(i); t.Kind == ir.Pointer && strings.HasSuffix(t.Base().Name, "Response") {
			// The answer is written into it, and may tell failures apart.
			m.amend(&w, arg, func(content *value) { *content = *someValue(c.name.with(id(i)), t.Base(), fromBody) })
		}
	}

	err := rawFailureValue
	if answered && op.http {
		err = nilVal
	}
	results := c.results(lineage{taint: fromBody}, err)
	for i, v := range results {
		switch {
		case v == err:
		case i == 0 && c.entry != nil && c.entry.Deferred:
			v.aspect, v.solid, v.fields, v.taint = pending, true, []field{{val: err}}, 0
		case isAnswerType(v.typ) && answered:
			v.aspect, v.solid, v.taint = failedAnswer, true, fromFailure
		case isAnswerType(v.typ) && c.library != nil && c.library.Module != "std" && op.http:
			v.solid = true
		case holdsStatus("status", v.typ) && c.reach == "" && len(results) > 2:
		case v.typ.Kind != ir.Bool && v.typ.Kind != ir.Int:
			results[i] = zeroOf(v.typ)
		}
	}
	return outcome{world: w, result: tupleOf(results...)}
}

// isLike reports whether two operations are calls of one function from one function.
func (op *operation) isLike(other *operation) bool {
	return op.known != nil && slices.Equal(op.names, other.names) && op.attempt.Name == other.attempt.Name
}

// mayWrite reports whether an operation is a write, or carries a key as one does.
func (op *operation) mayWrite() bool {
	return op.write != nil && (!op.write.uncertain || len(op.write.marks) > 0)
}

// renews reports whether an operation gets credentials on the way to the attempt's real work.
func (op *operation) renews() bool {
	steps := op.attempt.Chain
	return len(steps) > 2 && !renewals.In(lastName(steps[0].Name)) && slices.ContainsFunc(steps[1:len(steps)-1], func(step site.Step) bool { return renewers.Starts(lastName(step.Name)) })
}

// produces reports whether an operation can fail in that way.
func (op *operation) produces(f catalog.Failure) bool {
	decodes, effect := op.known.effect() == catalog.Decode, op.known.effect()
	switch {
	case f == anyFailure:
		return true
	case decodes || f.Name == catalog.Malformed:
		return f.Name == catalog.Malformed && (decodes || op.attempt.Reach == "")
	case f.Status != 0 || f.Code != "" && f.Text == "":
		return op.attempt.Reach != catalog.Local && op.attempt.Reach != catalog.Pure && !op.sql && effect != catalog.Commit && effect != catalog.Probe
	}
	return true
}
