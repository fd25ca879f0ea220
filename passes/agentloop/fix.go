package agentloop

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

const (
	maxSteps   = 25
	maxRepeats = 3

	maxIndented = 30 // lines, beyond which a function is not turned into a loop
)

func limitRunner(pass *analysis.Pass, runner agents.Runner) []edit.Proposal {
	f := edit.New(pass, runner.Config.Pos())
	if f == nil {
		return nil
	}
	if zero, _ := edit.Element(runner.Config, runner.Limit); zero != nil {
		f.Replace(zero, strconv.Itoa(maxSteps))
	} else {
		f.AddElement(runner.Config, fmt.Sprintf("%s: %d", runner.Limit, maxSteps))
	}
	return f.Done(fmt.Sprintf("Limit the runner to %d steps", maxSteps))
}

// A guarding is the fix of one loop.
type guarding struct {
	*edit.Fix
	loop *agents.Loop
	body *ast.BlockStmt

	declarations []string // to go before the loop
	counters     []string // to start again when a person has spoken
	newLabel     string
	head         string // of the loop that a recursion becomes
}

// guard adds whichever of its two guards a loop lacks. Where its tool calls are out of reach, the limit alone is worth having.
func guard(pass *analysis.Pass, loop *agents.Loop) []edit.Proposal {
	proposals := addGuards(pass, loop, !loop.Notices)
	if !loop.Limited && !loop.Notices {
		proposals = append(proposals, addGuards(pass, loop, false)...)
	}
	if !loop.Limited {
		return append(proposals, edit.Advise("Count the calls of the model in %s, and return an error after %d", loop.Func, maxSteps)...)
	}
	return append(proposals, edit.Advise("Keep the name and the arguments of the last tool call in %s, and stop when they come %d times", loop.Func, maxRepeats)...)
}

func addGuards(pass *analysis.Pass, loop *agents.Loop, repeats bool) []edit.Proposal {
	g := &guarding{Fix: edit.New(pass, loop.Stmt.Pos()), loop: loop, body: edit.LoopBody(loop.Stmt)}
	if g.Fix == nil {
		return nil
	}
	call, recursive := loop.Stmt.(*ast.CallExpr)
	if recursive && g.Func(call.Pos()) != nil && !loop.Limited && len(loop.Inputs) == 0 {
		g.body = g.Func(call.Pos()).Body
	}
	if g.body == nil {
		return nil
	}
	if g.undoesOnError() {
		g.Doubt("what the function defers for an error may undo the steps that were taken")
	}
	if recursive && !repeats && !g.suitsLoop(call) {
		g.Aim.Partial = !loop.Notices
		g.passStep(call)
		return g.Done(fmt.Sprintf("Stop after %d steps", maxSteps))
	}
	var titles []string
	if !loop.Limited {
		g.limitSteps()
		titles = append(titles, fmt.Sprintf("after %d steps", maxSteps))
	}
	if g.Aim.Partial = !loop.Notices && !repeats; repeats {
		g.detectRepeats()
		if loop.Limited {
			g.Doubt("no tool is meant to be called again with the same arguments, as one that polls or scrolls is")
		}
		titles = append(titles, "when a tool call comes three times in a row")
	}
	if recursive {
		g.Iterate(call, strings.Join(g.declarations, "\n"), g.head)
	} else {
		g.Before(loop.Stmt, strings.Join(g.declarations, "\n"))
	}
	if g.newLabel != "" {
		g.Label(loop.Stmt, g.newLabel)
	}
	for _, input := range loop.Inputs {
		if len(g.counters) > 0 {
			call := edit.Enclosing[*ast.CallExpr](g.Fix, input)
			if call == nil || call.Lparen != input || g.Parent(g.Statement(call)) == g.body {
				return nil // it is not plain which passes wait
			}
			g.Before(call, strings.Join(g.counters, ", ")+" = "+strings.Repeat("0, ", len(g.counters)-1)+"0")
		}
	}
	return g.Done("Stop " + strings.Join(titles, ", and "))
}

// undoesOnError reports whether a deferred function tests an error of the loop's function, as a rollback does.
func (g *guarding) undoesOnError() bool {
	fn := g.Func(g.loop.Stmt.Pos())
	if fn == nil {
		return false
	}
	for deferred := range edit.Within[*ast.DeferStmt](fn.Body) {
		for n := range ast.Preorder(deferred) {
			if test, ok := n.(*ast.BinaryExpr); ok && g.IsNil(test.Y) {
				if v := g.Var(test.X); v != nil && edit.IsError(v.Type()) && v.Pos() < deferred.Pos() {
					return true
				}
			}
		}
	}
	return false
}

func (g *guarding) limitSteps() {
	limit := g.Name("maxSteps", "stepLimit")
	g.declarations = append(g.declarations, fmt.Sprintf("const %s = %d", limit, maxSteps))
	stop := g.stop("the model gave no final answer in %d steps", limit)
	loop, _ := g.loop.Stmt.(*ast.ForStmt)
	if _, recursive := g.loop.Stmt.(*ast.CallExpr); recursive || loop != nil && loop.Init == nil && loop.Post == nil && len(g.loop.Inputs) == 0 {
		step := g.Name("step", "turn")
		if g.head = fmt.Sprintf("for %s := 0; ; %[1]s++", step); !recursive {
			g.LoopHead(loop, step+" := 0", step+"++")
		}
		g.Prepend(g.body, edit.Block(fmt.Sprintf("if %s == %s", step, limit), stop))
		return
	}
	steps := g.Name("steps", "stepCount")
	g.declarations, g.counters = append(g.declarations, steps+" := 0"), append(g.counters, steps)
	// The count follows the input, so that a turn that ends on its last step is no failure.
	check := edit.Block(fmt.Sprintf("if %s++; %[1]s > %s", steps, limit), stop)
	for _, stmt := range g.body.List {
		if len(g.loop.Inputs) > 0 && edit.Holds(stmt, g.loop.Inputs[len(g.loop.Inputs)-1]) {
			g.After(stmt, check)
			return
		}
	}
	g.Prepend(g.body, check)
}

// suitsLoop reports whether a recursion is a tail call in a short function that defers nothing.
func (g *guarding) suitsLoop(call *ast.CallExpr) bool {
	_, tail := g.Parent(call).(*ast.ReturnStmt)
	for range edit.Within[*ast.DeferStmt](g.body) {
		return false
	}
	return tail && strings.Count(g.Between(g.body.Pos(), g.body.End()), "\n") <= maxIndented
}

// passStep limits a recursion by a count that it passes down, which leaves its body as it stands.
func (g *guarding) passStep(call *ast.CallExpr) {
	decl, ok := g.Func(call.Pos()).Node.(*ast.FuncDecl)
	if !ok || g.Callee(call) != g.Info.Defs[decl.Name] || edit.Variadic(decl) != nil {
		g.Abandon()
		return
	}
	limit, step := g.Name("maxSteps", "stepLimit"), g.Name("step", "depth")
	name := g.Split(decl, edit.Sibling{Suffix: "WithStep", Param: step + " int", Value: "0", Has: "the number of times that the model has been asked"})
	stop := g.stop("the model gave no final answer in %d steps", limit)
	g.Prepend(decl.Body, fmt.Sprintf("const %s = %d\n", limit, maxSteps)+edit.Block(fmt.Sprintf("if %s >= %s", step, limit), stop))
	for again := range edit.Within[*ast.CallExpr](decl.Body) {
		if g.Callee(again) == g.Callee(call) {
			g.Replace(edit.NameOf(again.Fun), name)
			g.AddArg(again, step+"+1")
		}
	}
}

func (g *guarding) detectRepeats() {
	at, ok := g.findCalls()
	// To leave between two goroutines would not wait for the first.
	if _, starts := at.stmt.(*ast.GoStmt); !ok || starts && at.list == nil {
		g.Abandon()
		return
	}
	last, repeats, key := g.Name("lastCall", "previousCall"), g.Name("repeats", "repeatCount"), g.Name("thisCall", "callKey")
	g.declarations, g.counters = append(g.declarations, fmt.Sprintf(`%s, %s := "", 0`, last, repeats)), append(g.counters, repeats)
	call := at.call
	if at.list != nil {
		call = g.Name("call", "toolCall")
	}
	name := selection(call, at.signature.Name)
	check := edit.Block(
		fmt.Sprintf("if %s := %s; %[1]s != %[3]s", key, g.identity(call, at.signature), last),
		fmt.Sprintf("%s, %s = %s, 0", last, repeats, key),
	) + "\n" + edit.Block(
		fmt.Sprintf("if %s++; %[1]s == %d", repeats, maxRepeats),
		g.stop("the model called %s with the same arguments %d times in a row", name, repeats),
	)
	if at.list != nil {
		check = edit.Block(fmt.Sprintf("for _, %s := range %s", call, g.Text(at.list)), check)
	}
	g.Before(at.stmt, check)
}

// identity returns a string expression that is the same for two calls if their tool and their arguments are.
func (g *guarding) identity(call string, signature agents.Signature) string {
	name, args := selection(call, signature.Name), selection(call, signature.Args)
	nameType, argsType := signature.Name[len(signature.Name)-1].Type(), signature.Args[len(signature.Args)-1].Type()
	text := types.Typ[types.String]
	switch {
	case !types.ConvertibleTo(nameType, text):
		g.Abandon()
	case !types.Identical(nameType, text):
		name = "string(" + name + ")"
	}
	switch {
	case types.Identical(argsType, text):
	case types.ConvertibleTo(argsType, text):
		args = "string(" + args + ")"
	case printsByValue(argsType):
		args = g.Sprintf("$fmt.Sprint(%s)", args)
	case types.NewMethodSet(types.NewPointer(argsType)).Lookup(nil, "String") != nil:
		args += ".String()"
	default:
		g.Abandon()
	}
	return name + ` + " " + ` + args
}

// printsByValue reports whether a type is one that JSON is decoded into, which fmt prints with sorted keys.
func printsByValue(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Map, *types.Slice:
		return true
	case *types.Interface:
		return t.Empty()
	}
	return false
}

func selection(root string, fields []*types.Var) string {
	for _, field := range fields {
		root += "." + field.Name()
	}
	return root
}

// stop returns the statements that end the loop's function for a reason.
func (g *guarding) stop(format string, args ...string) string {
	reason := strconv.Quote(format) + ", " + strings.Join(args, ", ")
	switch {
	case g.ReturnsError(g.body.Pos()):
		return g.Return(g.body.Pos(), g.Sprintf("$fmt.Errorf(%s)", reason))
	case g.InMain(g.body.Pos()):
		return g.Sprintf("$log.Fatalf(%s)", reason)
	case g.loop.Limited && g.ends() && !g.goesOn():
		// A stuck model would come to the same place once it had spent its steps.
		return "break " + g.label()
	}
	g.Abandon() // nobody would hear that the loop gave up
	return ""
}

// ends reports whether the loop's own header counts its steps, so that the code after it expects them to run out.
func (g *guarding) ends() bool {
	loop, ok := g.loop.Stmt.(*ast.ForStmt)
	return !ok || loop.Cond != nil && loop.Post != nil
}

// goesOn reports whether the code after the loop uses a list that the loop adds to.
// Left in mid-step, the conversation holds calls without results, which a model's API refuses.
func (g *guarding) goesOn() bool {
	rest := g.Func(g.body.Pos()).Body
	for assign := range edit.Within[*ast.AssignStmt](g.body) {
		for name := range edit.Within[*ast.Ident](assign.Lhs[0]) {
			list, ok := g.Info.Uses[name].(*types.Var)
			if !ok {
				continue
			}
			if _, ok := list.Type().Underlying().(*types.Slice); !ok {
				continue
			}
			for stmt := range edit.Within[ast.Stmt](rest) {
				if stmt.Pos() > g.body.End() && g.Uses(stmt, list) {
					return true
				}
			}
		}
	}
	return false
}

// label returns the loop's label, which is new if it has none.
func (g *guarding) label() string {
	if labeled, ok := g.Parent(g.loop.Stmt).(*ast.LabeledStmt); ok {
		return labeled.Label.Name
	}
	g.newLabel = g.Name("steps", "agentSteps")
	return g.newLabel
}
