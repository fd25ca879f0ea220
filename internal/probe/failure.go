package probe

import (
	"go/token"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// anyFailure is the failure for which every test is unknown.
var anyFailure = catalog.Failure{Name: "any"}

// current returns the failure that is being tried.
func (m *machine) current() catalog.Failure {
	if m.trial == nil {
		return anyFailure
	}
	return m.trial.failure
}

func (m *machine) isFailure(v *value) bool { return v.from(fromFailure) }

func undecidedTest(name string) *value {
	return someValue(id(12).named(name), noType, fromFailure|fromBody)
}

// failureIs decides a sentinel, a type or a predicate for the failure. Unless
// the catalog ties it to standard failures, it stands for a failure of its own.
func (m *machine) failureIs(w *world, pkg, name string) *value {
	f, symbol := m.current(), pkg+"."+name
	if m.trial != nil {
		m.trial.discoverSymbol(m, pkg, name)
		m.trial.notePremise(w, symbol)
	}
	if f == anyFailure {
		return undecidedTest(symbol)
	}
	entry := m.errorEntry(pkg, name)
	holds := f.Symbol == symbol || entry != nil && slices.Contains(entry.Matches, f.Name) ||
		m.trial.presupposes(func(premise catalog.Failure) bool { return premise.Symbol == symbol })
	if holds {
		w.note().test = name
	}
	if holds && f.Class == catalog.Permanent && entry != nil && len(entry.Matches) == 1 && w.trace.namedBy == "" {
		w.note().namedBy = site.SamePackage
	}
	return truthOf(holds)
}

// predicateHolds is failureIs for a function, which may well hold for more than its name says.
func (m *machine) predicateHolds(c *call, pkg, name string) *value {
	holds := m.failureIs(&c.world, pkg, name)
	if class := m.words.Classify(c.short).Class; holds == no && m.errorEntry(pkg, name) == nil && (class == "" || class == m.current().Class) {
		return undecidedTest(pkg + "." + name)
	}
	return holds
}

func (m *machine) failureHasType(w *world, t *ir.Type) *value {
	f, base := m.current(), t.Base()
	entry := m.errorEntry(base.Pkg, base.Name)
	switch {
	case entry != nil && len(entry.Matches) > 0:
		if m.trial != nil && slices.Contains(entry.Matches, f.Name) {
			m.trial.heldType = t.Symbol()
		}
	case f == anyFailure && (base.Name == "" || m.hasStatus(t)):
		return undecidedTest(t.Symbol() + strings.Join(t.Methods, " "))
	case m.hasStatus(t):
		op := w.trace.failed
		if m.trial != nil && f.Status != 0 {
			m.trial.heldType = t.Symbol()
		}
		return truthOf(f.Symbol == t.Symbol() || f.Status != 0 && op != nil && !op.http || isCodeString(f) && hasText(base))
	case t.Kind == ir.Interface && (t.Has("Timeout") || t.Has("Temporary")):
		return m.failureIs(w, "net", "Error")
	case isCodeString(f) && entry == nil && hasText(base):
		return yes
	case base.Name == "":
		return m.failureIs(w, "interface", strings.Join(t.Methods, ", "))
	}
	return m.failureIs(w, base.Pkg, base.Name)
}

// isCodeString holds for a failure that a policy knows only by its code.
func isCodeString(f catalog.Failure) bool {
	return f.Text != "" && f.Symbol == "" && f.Status == 0 && f.Code == "" && strings.HasPrefix(f.Name, "policy:")
}

func hasText(t *ir.Type) bool {
	return t.Kind != ir.Struct || slices.ContainsFunc(t.Vars, func(v ir.Var) bool { return t.Of(v.Type).Kind == ir.String })
}

// hasStatus reports whether an error type carries an HTTP status.
func (m *machine) hasStatus(t *ir.Type) bool {
	base := t.Base()
	if entry := m.errorEntry(base.Pkg, base.Name); entry != nil {
		return entry.Status != ""
	}
	if t.Has("StatusCode") || t.Has("HTTPStatusCode") || t.Has("GRPCStatus") {
		return true
	}
	return base.Kind == ir.Struct && m.words.Classify(base.Name).Class == "" && slices.ContainsFunc(base.Vars, func(v ir.Var) bool {
		return holdsStatus(v.Name, base.Of(v.Type)) || base.Of(v.Type).Is("net/http", "Response")
	})
}

func holdsStatus(name string, t *ir.Type) bool {
	switch strings.ToLower(strings.TrimPrefix(name, "Get")) {
	case "status", "statuscode", "httpstatus", "httpstatuscode", "httpcode", "code":
		return t.Kind == ir.Int && !isCode(t)
	}
	return false
}

func isCode(t *ir.Type) bool { return t.Is("google.golang.org/grpc/codes", "Code") }

// partOfAnswer returns a field of a response or of the failure, or what a method without arguments returns. It may be nil.
func (m *machine) partOfAnswer(v *value, name string, t *ir.Type, owner id) *value {
	part := &value{id: v.id.named(name), typ: t, lineage: lineage{taint: fromFailure | fromBody}}
	f := m.current()
	switch v.aspect {
	case pending:
		if isErrorType(t) {
			return v.fields[0].val
		}
	case goodAnswer:
		part.taint = v.taint
		if holdsStatus(name, t) {
			status := numberOf(http.StatusOK).as(goodStatus)
			status.str = name
			return status
		}
		if isCode(t) {
			return numberOf(0)
		}
		if t.Kind == ir.Pointer && strings.Contains(name, "Response") {
			part.aspect, part.solid = goodAnswer, true
			return part
		}
	case failedAnswer, rawFailure:
		switch {
		case holdsStatus(name, t) && (f.Status != 0 || f.Text != "" && f.Symbol == ""):
			return numberOf(int64(f.Status)).as(failedStatus).tainted(fromFailure)
		case isCode(t):
			return m.failedCode()
		case isErrorType(t):
			return rawFailureValue
		case t.Reader:
			part.aspect, part.obj, part.solid, part.taint = answerBody, owner, true, fromBody
		case t.Kind == ir.String && strings.HasSuffix(v.typ.Base().Name, "Response") && !v.typ.Error && name != "Status":
			return templated(hole, part.id).tainted(part.taint)
		case t.Kind == ir.String:
			return templated(hole, part.id).tainted(fromFailure)
		case name == "Request":
			part.taint, part.solid = 0, true
		case t.Kind == ir.Pointer || t.Kind == ir.Struct || t.Kind == ir.Map || t.Kind == ir.Other:
			part.aspect, part.solid = failedAnswer, true
		}
		return part
	}
	return nil
}

var rawFailureValue = &value{kind: fault, aspect: rawFailure, id: 13, typ: noType, lineage: lineage{taint: fromFailure}}

func (m *machine) failedCode() *value {
	f := m.current()
	if m.trial != nil {
		m.trial.grpc = true
	}
	if f == anyFailure {
		return undecidedTest("code")
	}
	code := slices.Index(catalog.Codes, f.Code)
	if code < 0 {
		code = slices.Index(catalog.Codes, "Unknown")
	}
	return numberOf(int64(code)).as(failedCode).tainted(fromFailure)
}

// methodOfOutcome runs a method of an error, a response or a deferred result that has no body to follow.
func (m *machine) methodOfOutcome(c *call) ([]outcome, bool) {
	recv, t := c.args[0], c.resultType()
	if recv.kind == ref && m.root(&c.world, recv).val.aspect == pending {
		recv = m.root(&c.world, recv).val // the method is that of an embedded struct
	}
	switch {
	case c.short == "Error" && len(c.args) == 1 && t.Kind == ir.String && (recv.kind == fault || c.body == nil):
		return c.gives(m.printed(&c.world, recv)), true
	case recv.aspect == answerBody && c.short == "Close":
		c.note().openAnswer = false
		return c.gives(nilVal), true
	case recv.aspect == pending && c.errorIndex() >= 0:
		m.fillArguments(c, lineage{taint: fromResult})
		return c.gives(c.results(lineage{taint: fromResult}, recv.fields[0].val)...), true
	case recv.aspect == pending && c.short == "Wait" && t.Kind == ir.Bool:
		return c.gives(yes), true
	case c.body != nil || len(c.args) != 1 || len(c.sig.Returns) != 1:
		return nil, false
	case recv.aspect == goodAnswer && t.Kind == ir.Bool && successWords.In(c.short) != failureWords.In(c.short):
		return c.gives(truthOf(successWords.In(c.short))), true
	case recv.aspect == rawFailure && c.short == "Unwrap":
		return c.gives(nilVal), true
	case (recv.aspect == rawFailure || recv.aspect == failedAnswer) && t.Kind == ir.Bool:
		return c.gives(m.failureSays(c)), true
	case recv.aspect == rawFailure || recv.aspect == failedAnswer || recv.aspect == goodAnswer:
		if part := m.partOfAnswer(recv, c.short, t, recv.id); part != nil {
			return c.gives(part), true
		}
	}
	return nil, false
}

// failureSays answers a method such as Timeout or IsError.
func (m *machine) failureSays(c *call) *value {
	f := m.current()
	switch {
	case f == anyFailure:
	case m.errorEntry(c.callee.Pkg, c.callee.Name) != nil:
		return m.failureIs(&c.world, c.callee.Pkg, c.callee.Name)
	case c.short == "Timeout", c.short == "Temporary" && f.Symbol == "" && f.Status == 0:
		return m.failureIs(&c.world, "net", "Error."+c.short)
	case c.args[0].aspect == failedAnswer && f.Status != 0 && successWords.In(c.short) != failureWords.In(c.short):
		c.note().statusTested = true
		return truthOf(failureWords.In(c.short))
	}
	return undecidedTest(c.symbol())
}

func (m *machine) callStatus(c *call) *value {
	if c.isMethod() || c.short != "Code" && c.short != "FromError" && c.short != "Convert" {
		return nil
	}
	err := c.args[0]
	status := &value{id: c.name, typ: c.resultType(), aspect: failedAnswer, solid: true, lineage: lineage{taint: fromFailure}}
	switch {
	case err.kind == null && c.short == "Code":
		return numberOf(0)
	case err.kind == null:
		status.aspect, status.taint = goodAnswer, 0
	case !slices.ContainsFunc(m.tree(&c.world, err), func(link *value) bool { return link.aspect == rawFailure }):
		return tupleOf(c.results(lineage{taint: m.errorTaint(&c.world, err)}, nil)...)
	case c.short == "Code":
		return m.failedCode()
	}
	if c.short == "Convert" {
		return status
	}
	if f := m.current(); f != anyFailure {
		return tupleOf(status, truthOf(err.kind == null || f.Code != ""))
	}
	return tupleOf(status, undecidedTest("status"))
}

// compareOutcome compares errors, statuses and error codes, noting what is tested. It returns nil for other values.
func (m *machine) compareOutcome(w *world, op token.Token, a, b *value) *value {
	subject, other := a, b
	if b.aspect == failedStatus || b.aspect == failedCode || b.aspect == goodStatus || b.aspect == rawFailure || b.from(fromFailure) || a.aspect == sentinel {
		subject, other = b, a
	}
	switch {
	case op == token.EQL && other.aspect == sentinel && subject.kind != unknown:
		return m.sameError(w, subject, other)
	case subject.aspect == goodStatus && op == token.EQL && other.kind == number && other.num < 100 && (subject.str == "Status" || subject.str == "Code"):
		// This is the state of a result, and no HTTP status.
		return someValue(subject.id.with(other.id).with(m.top.name()), noType, fromResult)
	case subject.aspect == goodStatus && op == token.EQL && other.kind == number && other.num/100 == 2:
		// Whichever success the code expects first is the one that it gets.
		if w.trace.goodStatus == 0 {
			w.note().goodStatus = other.num
		}
		return truthOf(w.trace.goodStatus == other.num)
	case subject.aspect == failedStatus && other.kind == number && other.num != 0 && (other.num < 100 || other.num > 600):
		return undecidedTest(strconv.FormatInt(other.num, 10))
	case (subject.aspect == failedStatus || subject.aspect == failedCode) && other.kind == number:
		m.observeStatus(w, subject, other.num, op == token.EQL)
	case op == token.EQL && subject.from(fromFailure) && other.kind == text && other.str != "" && !other.from(fromFailure):
		return m.testText(w, "EqualFold", subject, other)
	}
	return nil
}

func (m *machine) observeStatus(w *world, status *value, n int64, equality bool) {
	t := w.note()
	t.statusTested = true
	if !equality || m.trial == nil {
		return
	}
	if status.aspect == failedCode && n > 0 && int(n) < len(catalog.Codes) {
		m.trial.discover(catalog.CodeFailure(catalog.Codes[n]))
	} else if n >= 400 {
		m.trial.discover(catalog.StatusFailure(int(n)))
	}
	if status.num != n || t.namedBy == site.SamePackage {
		return
	}
	home := m.trial.frame.fn.Unit()
	if t.namedBy = site.OtherPackage; m.top.fn.Unit() == home || m.top.fn.Unit() == m.program.Own {
		t.namedBy = site.SamePackage
	}
	t.holdsAnswer = t.holdsAnswer || m.trial.consulting && m.owns(m.top) && m.holdsAnswer(w, m.top.args)
	for f := m.top; f != nil; f = f.parent {
		t.holdsAnswer = t.holdsAnswer || f.hasAnswer && (f.fn.Unit() == home || m.owns(f))
	}
}

// testText decides Contains, HasPrefix, HasSuffix or EqualFold. The unknown parts
// of a text that holds the failure are taken to say what the failure says.
func (m *machine) testText(w *world, how string, s, part *value) *value {
	needle, ok := part.exact()
	if !ok && s.aspect == errorText {
		return someValue(s.id.with(part.id).named(how), noType, fromFailure|fromBody)
	} else if !ok {
		return nil
	}
	known, exact := s.exact()
	test := map[string]func(string, string) bool{
		"Contains": strings.Contains, "HasPrefix": strings.HasPrefix, "HasSuffix": strings.HasSuffix, "EqualFold": strings.EqualFold,
	}[how]
	holds := s.kind == text && test(known, needle)
	if !s.from(fromFailure | fromCause) {
		if exact || holds {
			return truthOf(holds)
		}
		return nil
	}
	if t := w.note(); s.aspect == errorText && !t.readsText {
		t.readsText, t.textTest = true, m.here().inner
	}
	f, lower := m.current(), strings.ToLower(needle)
	if !holds && !exact {
		if m.trial != nil {
			m.trial.discoverText(m, needle, how == "EqualFold", w.trace.test)
			m.trial.notePremise(w, needle)
		}
		says := strings.ToLower(f.Text)
		holds = s.from(fromFailure) && (says == lower || strings.Contains(says, lower) && (how != "EqualFold" || f.Symbol == "" && catalog.List{lower}.In(says)) ||
			m.trial.presupposes(func(premise catalog.Failure) bool { return premise.Text == needle }))
		if !holds && (f == anyFailure || s.from(fromBody) || s.kind != text) {
			return undecidedTest(needle)
		}
	}
	if holds {
		w.note().test = strconv.Quote(needle)
	}
	return truthOf(holds)
}
