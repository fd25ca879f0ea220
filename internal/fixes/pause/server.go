package pause

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/stop"
	"github.com/retrylint/retrylint/internal/site"
)

const retryAfterSource = `
// retryAfter returns the pause that the response asks for in seconds or as a date, but no less than atLeast.
func retryAfter(resp *${net/http}.Response, atLeast $time.Duration) $time.Duration {
	if resp == nil {
		return atLeast
	}
	var asked $time.Duration
	value := resp.Header.Get("Retry-After")
	if seconds, err := $strconv.ParseUint(value, 10, 32); err == nil {
		asked = $time.Duration(seconds) * $time.Second
	} else if date, err := ${net/http}.ParseTime(value); err == nil {
		asked = $time.Until(date)
	}
	if asked < atLeast {
		return atLeast
	}
	return asked
}`

// throttled returns the response of a site that retries 429 by name and ignores the header.
func (p *fixer) throttled() (attempt.Response, bool) {
	d, responses := p.Site.Decision("429"), attempt.Responses(p.Fix, p.Stmts)
	if d.Verdict != site.Retried || d.NamedBy == "" || p.Site.Pause.RetryAfter || len(responses) == 0 {
		return attempt.Response{}, false
	}
	i := slices.IndexFunc(responses, func(r attempt.Response) bool { return r.Assign.Rhs[0] == ast.Expr(p.Site.Attempt.Call) })
	return responses[max(i, 0)], i >= 0 || len(responses) == 1
}

func (p *fixer) retryAfter(resp, atLeast string) string {
	// The test of the cap is written first, so that it precedes a pause that is put in the same place.
	if !p.obeys {
		p.obeys = true
		p.capServerWait()
	}
	return fmt.Sprintf("%s(%s, %s)", p.Helper("retryAfter", retryAfterSource, "serverDelay"), resp, edit.AmongArguments(atLeast))
}

// patience returns how long the retry pauses in all before it gives up on a throttled request, if that is known.
func (p *fixer) patience() (total time.Duration, known bool) {
	d := p.Site.Decision("429")
	attempts, delays := cmp.Or(d.Attempts, p.Site.Bound.Attempts), d.Delays
	if len(delays) == 0 {
		delays = p.Site.Pause.Delays
	}
	switch {
	case p.Site.Bound.Limit == site.Deadline:
		return p.Site.Bound.Elapsed, p.Site.Bound.Elapsed > 0
	case p.Site.Bound.Limit != site.Count:
		return 0, false
	case p.Site.Pause.Growth == catalog.NoPause:
		return 0, true
	case attempts == 0 || len(delays) < attempts-1:
		return 0, false
	}
	for _, delay := range delays[:attempts-1] {
		total += min(delay, time.Hour)
	}
	return total, true
}

// serverLimit returns the name of the longest pause that a server may ask for. That is no less than the retry
// has paused in all, so that it gives up only where its last attempt would have come too early.
func (p *fixer) serverLimit() string {
	most, why := p.Package.Pace.Cap, ""
	total, known := p.patience()
	if !known {
		p.Doubt("the retry may give up when the server asks for more than " + most.String() + ", which its own pauses may outlast")
	} else if total > most {
		most, why = (total + time.Second - 1).Truncate(time.Second), "\n// All of the retry's own pauses together last no longer."
	}
	return p.Helper("maxRetryAfter", `
// maxRetryAfter is the longest pause that a server may ask for. Past it, a retry gives up.`+why+`
const maxRetryAfter = `+p.Duration(most), "maxServerDelay")
}

// attemptOf returns the attempt that receives a response, or nil.
func (p *fixer) attemptOf(resp attempt.Response) *attempt.Attempt {
	for _, a := range p.Attempts() {
		if a.Stmt == resp.Assign {
			a.Resp = resp.Var
			return a
		}
	}
	return nil
}

// capServerWait gives up when the server asks for a longer pause than the cap, since a shorter one would be of no use.
func (p *fixer) capServerWait() {
	resp, _ := p.throttled()
	a := p.attemptOf(resp)
	if a == nil {
		p.Abandon()
		return
	}
	asked, most := p.retryAfter(plain(resp), "0"), p.serverLimit()
	tooLong := stop.Refusal{Holds: asked + " > " + most, Fails: asked + " <= " + most}
	if _, late := a.AfterStatus(); !late || !a.HandWritten() { // a success may have the header too
		tooLong = stop.Refusal{Holds: p.Sprintf("%s.StatusCode == ${net/http}.StatusTooManyRequests && %s", plain(resp), tooLong.Holds)}
	}
	stop.OnResponse(a, stop.Late, tooLong)
}

// atLeast returns a delay for pos that the server may lengthen, if it is throttling.
func (p *fixer) atLeast(pos token.Pos, delay string) string {
	resp, ok := p.throttled()
	switch {
	case !ok:
		return delay
	case resp.Field == "" && p.Visible(resp.Var, pos):
		return p.retryAfter(resp.Var.Name(), delay)
	case p.lastResponse == "":
		p.keepResponse(resp)
	}
	return p.retryAfter(p.lastResponse, delay)
}

// keepResponse carries the response to pauses that cannot see it.
func (p *fixer) keepResponse(resp attempt.Response) {
	p.lastResponse = p.Name("lastResp")
	setup := p.Setup()
	if setup == nil || !p.Visible(resp.Var, p.Statement(resp.Assign).End()) {
		p.Abandon()
		return
	}
	p.Before(setup, p.Sprintf("var %s *${net/http}.Response", p.lastResponse))
	keep := p.lastResponse + " = " + plain(resp)
	if resp.Field != "" {
		keep = edit.Block("if "+resp.Var.Name()+" != nil", keep)
	}
	p.After(resp.Assign, keep)
}

func plain(resp attempt.Response) string {
	return strings.TrimSuffix(resp.Var.Name()+"."+resp.Field, ".")
}

func (p *fixer) obeyServer() {
	resp, ok := p.throttled()
	switch {
	case !ok:
		p.Abandon()
	case len(p.waits) > 0:
		p.lengthenForServer(resp)
	case p.Op == nil && p.Site.Pause.Growth == catalog.NoPause:
		// This is the very fix that hotretry offers, so the two merge.
		p.doubtNewPause()
		p.pauseEverywhere()
	default:
		p.waitForServer(resp)
	}
}

// lengthenForServer changes the pause that a throttled request is seen to take, which a timer may start earlier.
func (p *fixer) lengthenForServer(resp attempt.Response) {
	for _, w := range slices.Backward(p.waits) {
		if w.stmt.Pos() > p.Site.Decision("429").PausedAt {
			continue
		}
		old := p.setting(w)
		if p.Visible(resp.Var, w.delay.Pos()) && old.Pos() < resp.Assign.End() {
			old = w.delay
		}
		p.retune(w, old, p.announced(w, old, p.atLeast(old.Pos(), p.Text(old))))
		return
	}
}

// announced returns a variable for a new delay if the line before the wait logs the old one, and makes that line log the new.
func (p *fixer) announced(w wait, old ast.Expr, delay string) string {
	before, _ := p.Siblings(w.stmt)
	if old != w.delay || p.Var(old) == nil || len(before) == 0 {
		return delay
	}
	line, ok := before[len(before)-1].(*ast.ExprStmt)
	if !ok || !p.Uses(line, p.Var(old)) {
		return delay
	}
	name := p.Name("wait", "delay", "pause")
	p.Before(line, name+" := "+delay)
	for id := range edit.Within[*ast.Ident](line) {
		if p.Var(id) == p.Var(old) {
			p.Replace(id, name)
		}
	}
	return name
}

// errorCheck returns the "if err != nil" that directly follows the call, or nil.
func (p *fixer) errorCheck(resp attempt.Response) *ast.IfStmt {
	branch, _ := p.Parent(resp.Assign).(*ast.IfStmt)
	if _, after := p.Siblings(resp.Assign); branch == nil && len(after) > 0 {
		branch, _ = after[0].(*ast.IfStmt)
	}
	if branch == nil || resp.Err == nil || p.NotNil(branch.Cond) != resp.Err {
		return nil
	}
	return branch
}

// throttledBranch returns the block that runs just for status 429, or nil.
func (p *fixer) throttledBranch(resp attempt.Response) *ast.BlockStmt {
	for branch := range edit.Within[*ast.IfStmt](p.Body) {
		if test, ok := branch.Cond.(*ast.BinaryExpr); ok && test.Op == token.EQL && p.Uses(test.X, resp.Var) {
			if status, _ := p.constant(test.Y); status == http.StatusTooManyRequests {
				return branch.Body
			}
		}
	}
	return nil
}

// waitForServer serves a pause that is out of sight: it tells the library, or else waits in the attempt.
func (p *fixer) waitForServer(resp attempt.Response) {
	at := p.Statement(resp.Assign)
	if check := p.errorCheck(resp); check != nil && resp.Field == "" {
		at = check
	}
	if _, after := p.Siblings(at); len(after) > 0 {
		if _, deferred := after[0].(*ast.DeferStmt); deferred || p.Releases(after[0]) {
			at = after[0]
		}
	}
	if !p.Visible(resp.Var, at.End()) {
		p.Abandon()
	}
	setter, halt := p.delaySetter(), p.Marker(catalog.MarkBreak)
	if setter != "" && halt != nil {
		p.obeys = true // the cap is tested where the delay is set
	}
	name, asked := resp.Var.Name(), p.retryAfter(plain(resp), "0")
	if branch := p.throttledBranch(resp); setter == "" && branch != nil && len(branch.List) > 0 {
		last := branch.List[len(branch.List)-1]
		p.Before(last, p.pause(place(last.Pos()), asked))
		return
	}
	if setter == "" {
		status := p.Sprintf("%s.StatusCode == ${net/http}.StatusTooManyRequests", plain(resp))
		_, after := p.Siblings(at)
		if a := p.attemptOf(resp); a == nil || len(after) == 0 || resp.Field != "" || !a.HasAnswer(after[0]) {
			status = name + " != nil && " + status
		}
		p.After(at, edit.Block("if "+status, p.pause(place(at.End()), asked)))
		return
	}
	delay := p.Name("delay", "serverDelay")
	text := edit.Block(fmt.Sprintf("if %s := %s; %[1]s > 0", delay, asked), setter+"("+delay+")")
	if halt != nil {
		retrier, _, _ := strings.Cut(setter, ".")
		_, method, _ := strings.Cut(halt.Names[0], ".")
		text = edit.Block(fmt.Sprintf("if %s := %s; %[1]s > %[3]s", delay, asked, p.serverLimit()), retrier+"."+method+"()") +
			edit.Block(" else if "+delay+" > 0", setter+"("+delay+")")
	}
	if resp.Field != "" {
		text = edit.Block("if "+name+" != nil", text)
	}
	p.After(at, text)
}

// delaySetter returns the method of the operation's parameter by which the library takes the server's delay, or "".
func (p *fixer) delaySetter() string {
	if p.Op == nil || p.Site.Library == nil || p.Site.Library.Retry == nil {
		return ""
	}
	for _, marker := range p.Site.Library.Retry.Markers {
		receiver, method, _ := strings.Cut(marker.Names[0], ".")
		for param := range p.Func(p.Op.Body.Pos()).Sig.Params().Variables() {
			if t := ssautil.Named(param.Type()); marker.Mark == catalog.MarkAfter && t != nil && t.Obj().Name() == receiver && strings.Trim(param.Name(), "_") != "" {
				return param.Name() + "." + method
			}
		}
	}
	return ""
}
