package dirtyretry

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("dirtyretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry, site.Contention, site.Failover},
	Flawed: func(s *site.Site) bool { return s.Leftover != nil },
	Sound:  rule.Says("no attempt is seen to leave anything behind that spoils the next"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		left, words := s.Leftover, wordings[s.Leftover.Kind]
		subject := subjectOf(pass, left)
		name := cmp.Or(left.Name, words.unnamed)
		if subject != nil {
			name = types.ExprString(subject)
		}
		draft := func() []edit.Proposal { return append(fixes(pass, pkg, s, subject), advice(left.Kind, name)...) }
		f := rule.At(s, nil, fmt.Sprintf(words.message, s.Attempt.Name, name), draft)
		f.Related = steps(s, fmt.Sprintf(words.step, name))
		findings = append(findings, f)
	}
	return findings
}

// wordings holds, for each kind, the message with the operation and the state, the step of evidence with the state,
// and what stands for the state if it has no name.
var wordings = map[site.LeftoverKind]struct{ message, step, unnamed string }{
	site.Appended: {
		"%s is retried while %s keeps what the failed attempt added, so that ends up there twice; reset it at the start of each attempt",
		"%s is added to here, and outlives the attempt", "a variable",
	},
	site.Added: {
		"%s is retried while %s keeps what the failed attempt added, so that is counted twice; reset it at the start of each attempt",
		"%s is added to here, and outlives the attempt", "a sum",
	},
	site.Shifted: {
		"%s is retried while %s keeps the change that the failed attempt made, so that is applied twice; work on a copy inside the attempt",
		"%s is changed here, and no rollback undoes that", "a number",
	},
	site.Written: {
		"%s is retried while %s keeps what the failed attempt wrote, so the next one writes after that; empty it at the start of each attempt",
		"%s is written to here, and was made before the first attempt", "the writer",
	},
	site.Erased: {
		"%s is retried with %s set to nil by the failed attempt, so the next one has lost its input; assign the result only after success",
		"%s is assigned this call's result, which is nil if it fails", "a variable",
	},
	site.Stale: {
		"%s answers a conflict by sending %s again as it was, so each attempt meets the same conflict; read it anew inside the attempt",
		"%s is sent here, and nothing in the attempt reads it again", "the object",
	},
}

func advice(kind site.LeftoverKind, name string) []edit.Proposal {
	switch kind {
	case site.Stale:
		return edit.Advise("Move the read of %s, and the changes to it, into the attempt", name)
	case site.Shifted:
		return edit.Advise("Work out the new %s in a variable of the attempt, and assign it once that has succeeded", name)
	case site.Erased:
		return edit.Advise("Take the result in a variable of the attempt, and assign that to %s once it has succeeded", name)
	case site.Written:
		return edit.Advise("Empty %s at the start of each attempt (for a file, Truncate and Seek), or make it there", name)
	}
	return edit.Advise("Gather into a variable of the attempt, and add that to %s once it has succeeded", name)
}

func steps(s *site.Site, change string) (related []analysis.RelatedInformation) {
	add := func(pos token.Pos, message string) {
		if pos.IsValid() {
			related = append(related, analysis.RelatedInformation{Pos: pos, Message: message})
		}
	}
	add(s.Leftover.Pos, change)
	for i := len(s.Leftover.Before) - 1; i >= 0 && s.Leftover.Kind != site.Stale; i-- {
		if step := s.Leftover.Before[i]; step.Pos.IsValid() {
			add(step.Pos, step.Name+" can then fail, which leads to another attempt")
			break
		}
	}
	return related
}

// subjectOf returns the expression for what is left behind, or nil if the package's syntax does not show it.
func subjectOf(pass *analysis.Pass, left *site.Leftover) ast.Expr {
	for _, file := range pass.Files {
		if left.Pos < file.FileStart || left.Pos >= file.FileEnd {
			continue
		}
		path, _ := astutil.PathEnclosingInterval(file, left.Pos, left.Pos)
		for _, node := range path {
			switch node := node.(type) {
			case *ast.CallExpr:
				if left.Kind == site.Written || left.Kind == site.Stale {
					return operandOf(pass.TypesInfo, node, left.Kind)
				}
			case *ast.IncDecStmt:
				return node.X
			case *ast.AssignStmt:
				if len(node.Lhs) == 1 || left.Kind == site.Erased && len(node.Lhs) == 2 {
					return node.Lhs[0]
				}
				return nil
			}
		}
	}
	return nil
}

// operandOf returns the one variable, among those that a call is written with, that is a writer or an object.
func operandOf(info *types.Info, call *ast.CallExpr, kind site.LeftoverKind) (found ast.Expr) {
	var root ast.Node = call
	if kind == site.Stale {
		root = &ast.CompositeLit{Elts: call.Args}
	}
	count := 0
	ast.Inspect(root, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if v, isVar := info.Uses[id].(*types.Var); ok && isVar && isLocal(v) && fits(v.Type(), kind) {
			found, count = id, count+1
		}
		return true
	})
	if count != 1 {
		return nil
	}
	return found
}

func isLocal(v *types.Var) bool { return !v.IsField() && v.Kind() != types.PackageVar }

func fits(t types.Type, kind site.LeftoverKind) bool {
	if kind == site.Stale {
		_, isPointer := t.Underlying().(*types.Pointer)
		return isPointer
	}
	// A request and a response have a method Write too, which takes a writer.
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "Write")
	write, ok := obj.(*types.Func)
	return ok && write.Signature().Results().Len() == 2
}

func hasMethod(t types.Type, name string) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := obj.(*types.Func)
	return ok
}
