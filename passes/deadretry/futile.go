package deadretry

import (
	"fmt"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// futilities holds, for each cause, the message with the operation, and the step of evidence.
var futilities = map[site.DeadCause]struct{ message, step string }{
	site.NeverEntered: {
		"%s never runs, because the loop needs an error to start and there is none yet; test the error after the attempt",
		"the error is set only here, inside the loop",
	},
	site.NeverFails: {
		"%s is never retried, because it returns no error but nil; return the failure from it",
		"every path returns nil, as this one does",
	},
	site.FreshTarget: {
		"%s is never retried, because errors.Is is given an error that is made on the spot, which no failure is; test for a sentinel, or use errors.As",
		"this target is a new value, and so equal to no other",
	},
	site.Flattened: {
		"%s is never retried, because its error is turned into text before it is tested; wrap it with %%w",
		"the error keeps only the text of the failure here",
	},
	site.Wrapped: {
		"%s is never retried, because its error is wrapped and the test does not unwrap it; use errors.Is or errors.As",
		"this test sees only the outermost error",
	},
	site.OtherForm: {
		"%s is never retried, because one of its error and the test's type is a pointer and the other is not; use the same form in both",
		"this test is for the other form of the error's type",
	},
	site.Cancelled: {
		"%s is retried under a context that the first attempt has cancelled, so the others fail at once; give each attempt a context of its own",
		"the context that the next attempt uses is cancelled here",
	},
	site.SharedDeadline: {
		"%s is retried after a timeout under the deadline that has just passed, so the other attempts fail at once; give each attempt its own timeout, or stop when the context ends",
		"",
	},
	site.SharedCount: {
		"%s stops being retried once all calls together have used up %s, which nothing resets; make a new backoff for each call",
		"the count goes up here, and never down",
	},
}

func futile(pass *analysis.Pass, pkg *site.Package, s *site.Site) rule.Finding {
	why, words := s.Futile, futilities[s.Futile.Cause]
	args := []any{s.Attempt.Name}
	if why.Cause == site.SharedCount {
		args = append(args, why.Name)
	}
	f := rule.At(s, s.Attempt.Chain, fmt.Sprintf(words.message, args...), func() []edit.Proposal { return mend(pass, pkg, s) })
	if why.Pos.IsValid() && why.Cause != site.SharedCount && !edit.Holds(s.Stmt, why.Pos) {
		at := pass.Fset.Position(why.Pos)
		f.Where = fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
	}
	if why.Pos.IsValid() {
		f.Related = append(f.Related, analysis.RelatedInformation{Pos: why.Pos, Message: words.step})
	}
	return f
}
