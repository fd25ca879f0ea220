package calls

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/catalog/sqltext"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A Summary is what a function may do, at any depth, as far as its text shows.
type Summary struct {
	Remote, Blunt, Pauses, Logs, Writes bool

	Keys  bool   // it names an idempotency key
	Write *Write // the nearest write that it makes, or nil
}

// A Write is an effect that is read off a function's text, and that happens twice if the function runs twice.
type Write struct {
	What, Harm string
	Guess      guess.Hit // what the harm rests on, if not on the catalog
	Minor      bool      // as in [site.Write]
	SQL        bool
	depth      int // of the calls that lead to it
}

// maxWriteDepth is how many calls down a write may lie. Further off, it is too likely to be on a path that is never taken.
const maxWriteDepth = 4

func (s Summary) union(other Summary) Summary {
	if s.Write == nil || other.Write != nil && other.Write.depth < s.Write.depth {
		s.Write = other.Write
	}
	s.Remote, s.Blunt, s.Keys = s.Remote || other.Remote, s.Blunt || other.Blunt, s.Keys || other.Keys
	s.Pauses, s.Logs = s.Pauses || other.Pauses, s.Logs || other.Logs
	return s
}

// seenFromCaller returns a summary as it counts for the function's caller.
func (s Summary) seenFromCaller() Summary {
	if s.Write != nil {
		s.Write = new(*s.Write)
		if s.Write.depth++; s.Write.depth > maxWriteDepth {
			s.Write = nil
		}
	}
	return s
}

// SummaryOf looks through a body that is too costly to run. Mutually recursive functions share one summary.
func (e *Program) SummaryOf(fn *ir.Func) Summary {
	if s, ok := e.summaries[fn]; ok {
		return s
	}
	var s Summary
	members := []*ir.Func{fn}
	e.summaries[fn] = s
	add := func(callee *ir.Callee, keyless bool) {
		if callee == nil || callee.Builtin {
			return
		}
		switch k := e.KnowCallee(callee); {
		case k.Body == nil || k.Logs:
			unseen := e.summaryOfUnseen(callee, k)
			unseen.Keys = unseen.Keys && !keyless
			s = s.union(unseen)
		case !k.Body.MutuallyRecursive(fn):
			s = s.union(e.SummaryOf(k.Body).seenFromCaller())
		case !slices.Contains(members, k.Body):
			members = append(members, k.Body)
		}
	}
	for i := 0; i < len(members); i++ {
		member := members[i]
		for _, c := range member.Consts {
			add(member.Callee(c.Callee), false)
			s.Keys = s.Keys || c.Kind == ir.Text && e.KeyName(c.Str).Fired()
		}
		for _, block := range member.Blocks {
			for i := range block.Instrs {
				in := &block.Instrs[i]
				add(member.Callee(in.Callee), in.Op == ir.Call && e.passesEmptyKey(member, in))
				s.Pauses = s.Pauses || in.Op == ir.Recv || in.Op == ir.Select
				s.Keys = s.Keys || in.Op == ir.FieldAddr && e.KeyName(in.Name).Fired()
				if in.Op == ir.Call && (s.Write == nil || s.Write.depth > 0) {
					s = s.union(Summary{Write: e.writeAt(member, in)})
				}
			}
		}
	}
	for _, member := range members {
		e.summaries[member] = s
	}
	return s
}

func (e *Program) summaryOfUnseen(callee *ir.Callee, k *state.Callee) Summary {
	s := Summary{
		Remote: k.Reach == catalog.Remote, Blunt: k.Effect() == catalog.Blunt || callee.Pkg == "os/exec",
		Pauses: k.Pauses, Logs: k.Logs && callee.Pkg != "fmt", Keys: e.takesKey(callee, 0),
	}
	switch entry := k.Entry; {
	case k.Logs:
	case entry == nil && k.Reach == "":
		if harm, hit := e.Guess.Harm(k.Short); harm != "" {
			s.Write = &Write{What: k.Name, Harm: harm, Guess: hit, Minor: !hit.IsGrave()}
		}
	case k.Effect() == catalog.Write && entry.When == nil && entry.Unless == nil && entry.Says.Field == "" && !entry.Transaction:
		s.Write = &Write{What: k.Name, Harm: cmp.Or(entry.Harm, guess.SomeHarm)}
	}
	return s
}

// passesEmptyKey reports whether a call gives the empty string for its callee's key.
func (e *Program) passesEmptyKey(fn *ir.Func, call *ir.Instr) bool {
	callee := fn.Callee(call.Callee)
	if callee == nil || callee.Builtin {
		return false
	}
	params := callee.Signature().Vars
	i := slices.IndexFunc(params, func(v ir.Var) bool { return e.KeyName(v.Name).Fired() })
	if i < 0 || len(params) > len(call.Args) {
		return false
	}
	arg := call.Args[len(call.Args)-len(params)+i] // a receiver comes first
	return arg < 0 && fn.Consts[^arg].Kind == ir.Text && fn.Consts[^arg].Str == ""
}

// writeAt returns the write that a call shows by its constant arguments: a POST, or a statement. Otherwise it returns nil.
func (e *Program) writeAt(fn *ir.Func, call *ir.Instr) *Write {
	callee := fn.Callee(call.Callee)
	if callee == nil || callee.Builtin {
		return nil
	}
	k := e.KnowCallee(callee)
	sends := k.Effect() == catalog.HTTP || k.Entry != nil && k.Entry.Builds
	if sig := callee.Signature(); k.Body != nil && !k.Body.MutuallyRecursive(fn) && len(sig.Returns) > 0 {
		sends = e.SummaryOf(k.Body).Remote || sig.Of(sig.Returns[0]).Is("net/http", "Request")
	}
	posts := sends && k.Entry != nil && k.Entry.Method == http.MethodPost
	for _, arg := range call.Args {
		if arg >= 0 || fn.Consts[^arg].Kind != ir.Text {
			continue
		}
		text := fn.Consts[^arg].Str
		if posts = posts || sends && text == http.MethodPost; k.Effect() == catalog.SQL {
			statement := sqltext.Parse(text)
			unique := func(column string) bool { return e.Guess.UniqueColumn(column).Fired() || e.KeyName(column).Fired() }
			if statement.Doubles != "" && !slices.ContainsFunc(statement.Columns, unique) {
				return &Write{What: statement.Verb, Harm: statement.Doubles, SQL: true}
			}
		}
	}
	if !posts {
		return nil
	}
	// With the body unseen, only a POST that shows some sign of being a write counts as one.
	r := guess.Request{Path: onlyPath(fn), Choosers: []string{Declared(fn.Name)}}
	harm, hit := e.Guess.RequestHarm(r)
	if harm == "" || harm == guess.SomeHarm && e.Guess.OnlyAsks(r, true).Fired() {
		return nil
	}
	return &Write{What: strings.TrimSpace("POST " + r.Path), Harm: harm, Guess: hit, Minor: !hit.IsGrave()}
}

// onlyPath returns the one constant of a function that reads as the path of a URL, or "".
func onlyPath(fn *ir.Func) (path string) {
	for _, c := range fn.Consts {
		text := strings.TrimPrefix(c.Str, "%s")
		if _, rest, absolute := strings.Cut(text, "://"); absolute {
			text = rest[max(strings.Index(rest, "/"), 0):]
		}
		if c.Kind != ir.Text || len(text) < 2 || text[0] != '/' || strings.Contains(text, " ") {
			continue
		}
		if path != "" {
			return ""
		}
		path, _, _ = strings.Cut(text, "?")
	}
	return path
}

// IsHTTPMethod holds for the methods that APIs use.
func IsHTTPMethod(text string) bool {
	switch text {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
		return true
	}
	return false
}
