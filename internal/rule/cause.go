package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/site"
)

// minGroup is how many findings of one cause are shown as one.
const minGroup = 3

// A Cause is the helper, client or policy where one edit would cure a finding, and any others that come from it.
// The zero value means that the cure lies with the finding itself.
type Cause struct {
	Pos, End token.Pos
	Name     string // completes "calls through ...": "Client.do"
	// Within is set if the flaw is wired into the helper, so that it is shown there however few its calls.
	Within bool
}

// From returns the finding with its cause.
func (f Finding) From(cause Cause) Finding {
	f.Cause = cause
	return f
}

// Sender returns the helper or the client that makes the last call of a chain for a site, and repeats it.
// A helper that only runs its caller's function is none: what that does is for the caller to cure.
func Sender(pass *analysis.Pass, s *site.Site, chain []site.Step) Cause {
	if s.Helper == nil {
		if s.Form == site.Client {
			return Limiter(s)
		}
		return Cause{}
	}
	helper := s.Helper
	for helper.Helper != nil {
		helper = helper.Helper
	}
	if last := lastSymbol(chain); last == "" || last != lastSymbol(helper.Attempt.Chain) {
		return Cause{}
	}
	if helper.Stmt != nil {
		return Cause{Pos: helper.Stmt.Pos(), End: endOfHead(helper.Stmt), Name: helper.Func}
	}
	// Of a helper in another package, only the function that is called has a position here.
	call, isCall := s.Stmt.(*ast.CallExpr)
	if !isCall || pass.Module == nil {
		return Cause{}
	}
	callee := typeutil.StaticCallee(pass.TypesInfo, call)
	if callee == nil || !strings.HasPrefix(callee.Pkg().Path()+"/", pass.Module.Path+"/") {
		return Cause{}
	}
	file := pass.Fset.File(callee.Pos())
	if file == nil {
		return Cause{}
	}
	// Export data, from which go vet knows the function, keeps its line and not its column.
	return Cause{Pos: file.LineStart(file.PositionFor(callee.Pos(), false).Line), Name: callee.Pkg().Name() + "." + callee.Name()}
}

// Limiter returns the setting that gives a library's retry its limit, which other sites may share.
func Limiter(s *site.Site) Cause {
	if s.Library == nil || s.Helper != nil { // the callers of a helper may each choose its limit
		return Cause{}
	}
	return Cause{Pos: s.Bound.Pos, Name: "these settings"}
}

func lastSymbol(chain []site.Step) string {
	if len(chain) == 0 {
		return ""
	}
	return chain[len(chain)-1].Symbol
}

// Groups divides findings into those that are shown as one: several with the same key, or else each alone.
// The zero key joins none. The first of a group is one of its highest level.
func Groups[F any, K comparable](findings []F, key func(F) K, level func(F) Level, within func(F) bool) (groups [][]F) {
	var none K
	byKey := map[K][]F{}
	for _, f := range findings {
		byKey[key(f)] = append(byKey[key(f)], f)
	}
	shown := map[K]bool{}
	for _, f := range findings {
		switch k := key(f); {
		case k == none || len(byKey[k]) < minGroup && !within(f):
			groups = append(groups, []F{f})
		case !shown[k]:
			shown[k] = true
			group := byKey[k]
			if i := slices.IndexFunc(group, func(f F) bool { return level(f) == Error }); i > 0 {
				group = slices.Concat(group[i:i+1], group[:i], group[i+1:])
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// GroupMessage words a group of n findings, given the message of its first.
func GroupMessage(first string, n int, cause string) string {
	if n == 1 {
		return fmt.Sprintf("%s (the call goes through %s, and an edit here cures it)", first, cause)
	}
	return fmt.Sprintf("%s (one of %d calls through %s, and one edit here cures them all)", first, n, cause)
}

// CallMessage words a finding in the list of its group's calls.
func CallMessage(f Finding) string {
	return fmt.Sprintf("%s is retried for %s (%s)", f.Site.Attempt.Name, f.Site.Func, f.Level())
}
