package catalog_test

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

// TestEntriesResolve checks every entry against the source of the modules that it describes.
func TestEntriesResolve(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads modules")
	}
	w := newWorld(t)
	for _, lib := range w.catalog.Libraries() {
		for _, problem := range w.resolve(lib) {
			t.Errorf("%s: %s", lib.Name, problem)
		}
	}

	for entry, want := range map[string]string{
		`packages: [net/htpp]`:                                       "no package is net/htpp",
		`module: example.com/m`:                                      "its module example.com/m holds none",
		`calls: [{names: [Client.Doo]}]`:                             "nothing is named Client.Doo",
		`calls: [{names: [Client.*]}, {names: [Client.Do]}]`:         "nothing is named Client.Do, or an earlier",
		`calls: [{names: [Get], url: 2}]`:                            "net/http.Get has no argument 2",
		`calls: [{names: [Client.Do], url: 1}]`:                      "argument 1 of net/http.Client.Do is not a string",
		`calls: [{names: [Client.Do], key: {field: Token}}]`:         "no argument of Client.Do has a field Token",
		`calls: [{names: [Client.Do], key: {option: WithKey}}]`:      "WithKey makes no key",
		`errors: [{names: [MaxBytesError], status: Code}]`:           "net/http.MaxBytesError has no member Code",
		`errors: [{names: [StatusGone], class: permanent}]`:          "net/http.StatusGone is a constant and no error",
		`retry: {fields: [{names: [Client.Do]}]}`:                    "nothing is named Client.Do",
		`retry: {options: [{names: [Get], sets: {delay: $1}}]}`:      "argument 1 of net/http.Get is not a number",
		`retry: {runners: [{names: [Get], protocol: error, op: 1}]}`: "argument 1 of net/http.Get is not a function",
	} {
		lib := parse(t, "libraries: [{<<: {module: std, packages: [net/http]}, "+entry+"}]").Libraries[0]
		if got := strings.Join(w.resolve(lib), "\n"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", entry, got, want)
		}
	}
}

// A world is the real code that entries are held against.
type world struct {
	catalog  *catalog.Catalog
	modules  []*module
	packages map[*module][]string
}

func newWorld(t *testing.T) *world {
	w := &world{catalog: catalog.New(catalog.File{}), modules: download(t), packages: map[*module][]string{}}
	for _, m := range w.modules {
		w.packages[m] = m.packages(t)
	}
	return w
}

// A resolver holds one entry against the symbols of its packages.
type resolver struct {
	lib      *catalog.Library
	symbols  []symbol
	problems []string
}

func (r *resolver) problem(parts ...string) {
	if text := strings.Join(parts, " "); !slices.Contains(r.problems, text) {
		r.problems = append(r.problems, text)
	}
}

// sampled names the packages that stand for all of a module whose hundreds of generated packages are alike.
var sampled = map[string][]string{
	"github.com/aws/aws-sdk-go": {"aws", "awserr", "request", "session", "ec2", "eventbridge", "firehose", "kinesis", "s3", "s3manager",
		"ses", "sns", "sqs", "sqsiface", "dynamodb"},
	"k8s.io/client-go": {"remotecommand", "v1", "dynamic", "discovery", "retry", "workqueue"},
}

func (w *world) resolve(lib *catalog.Library) []string {
	r := &resolver{lib: lib}
	only := catalog.New(catalog.File{Libraries: []*catalog.Library{lib}})
	var covered, modules []string
	for _, m := range w.modules {
		for _, importPath := range w.packages[m] {
			if !lib.Covers(importPath) || !slices.Contains(only.Package(importPath, m.Version), lib) {
				continue
			}
			covered, modules = append(covered, importPath), append(modules, m.Path)
			sample, large := sampled[m.Path]
			if len(lib.Calls)+len(lib.Errors) == 0 && lib.Retry == nil && lib.Queue == nil ||
				large && !slices.Contains(sample, importPath[strings.LastIndex(importPath, "/")+1:]) {
				continue
			}
			if pkg, err := m.Import(importPath); err != nil {
				r.problem(err.Error())
			} else {
				r.symbols = append(r.symbols, symbolsOf(pkg)...)
			}
		}
	}
	for _, pattern := range lib.Packages {
		if !slices.ContainsFunc(covered, (&catalog.Library{Packages: []string{pattern}}).Covers) {
			r.problem("no package is", pattern)
		}
	}
	if !slices.Contains(modules, lib.Module) {
		r.problem("its module", lib.Module, "holds none of its packages")
	}
	r.calls()
	r.errors()
	if lib.Retry != nil {
		r.retry(lib.Retry)
	}
	if lib.Queue != nil {
		r.queue(lib.Queue)
	}
	return r.problems
}

func (r *resolver) queue(q *catalog.Queue) {
	all := func() *[]symbol { return r.those(func(symbol) bool { return true }) }
	for _, names := range [][]string{
		q.Messages, q.Methods, q.Takes, q.Registers, q.Names, q.Requeues, q.Stops, q.Filters, q.Counts, q.Numbers, q.Resets, q.Changes,
	} {
		r.take(all(), names)
	}
	calls := r.those(isCalled)
	for _, answer := range q.Answers {
		for _, s := range r.take(calls, answer.Names) {
			r.argument(s, answer.If, anything)
			r.argument(s, answer.Delay, number)
		}
	}
	for _, limit := range q.Limits {
		r.settings(r.take(all(), limit.Names), limit.Sets)
	}
}

// take removes from the symbols, and returns, those that the patterns match; each pattern must match one.
func (r *resolver) take(symbols *[]symbol, patterns []string) (taken []symbol) {
	for _, pattern := range patterns {
		before := len(taken)
		for _, s := range *symbols {
			if catalog.Match([]string{pattern}, s.name) {
				taken = append(taken, s)
			}
		}
		if len(taken) == before {
			r.problem("nothing is named " + pattern + ", or an earlier entry hides it")
		}
	}
	*symbols = slices.DeleteFunc(*symbols, func(s symbol) bool { return catalog.Match(patterns, s.name) })
	return taken
}

func (r *resolver) those(keep func(symbol) bool) *[]symbol {
	kept := slices.DeleteFunc(slices.Clone(r.symbols), func(s symbol) bool { return !keep(s) })
	return &kept
}

func (s symbol) String() string { return s.Pkg().Path() + "." + s.name }

func (s symbol) signature() *types.Signature {
	signature, _ := s.Type().Underlying().(*types.Signature)
	return signature
}

func isField(s symbol) bool {
	v, ok := s.Object.(*types.Var)
	return ok && v.IsField()
}

func isNotField(s symbol) bool { return !isField(s) }

// isCalled reports whether a symbol is a function, a method or a package variable.
func isCalled(s symbol) bool {
	switch s.Object.(type) {
	case *types.Func, *types.Var:
		return !isField(s)
	}
	return false
}

func (r *resolver) calls() {
	left := r.those(isCalled)
	for _, call := range r.lib.Calls {
		taken := r.take(left, call.Names)
		for _, s := range taken {
			for _, n := range []int{call.MethodArg, call.URL, call.Query} {
				r.argument(s, n, text)
			}
			for _, n := range []int{call.Key.Arg, call.KeyFrom, call.Header, call.SetsBody, call.Body, call.Request} {
				r.argument(s, n, anything)
			}
		}
		for _, pattern := range call.Names {
			if field := cmp.Or(call.Says.Field, call.Key.Field); field != "" && !slices.ContainsFunc(taken, func(s symbol) bool {
				return catalog.Match([]string{pattern}, s.name) && holds(s.signature().Params(), field, 5)
			}) {
				r.problem("no argument of", pattern, "has a field", field)
			}
		}
		r.keyMaker(call.Key.Option)
		if setter := call.Key.Setter; setter != "" && !slices.ContainsFunc(taken, func(s symbol) bool {
			return holds(s.signature().Params(), setter, 2) || holds(s.signature().Recv().Type(), setter, 1)
		}) {
			r.problem("no request of", call.Names[0], "has a method", setter)
		}
	}
}

func (r *resolver) keyMaker(name string) {
	if name != "" && !slices.ContainsFunc(r.lib.Calls, func(c catalog.Call) bool { return c.KeyFrom > 0 && catalog.Match(c.Names, name) }) {
		r.problem(name, "makes no key")
	}
}

// holds reports whether a value of the type has a field or method of that name, within some depth.
func holds(t types.Type, name string, depth int) bool {
	if depth == 0 {
		return false
	}
	var inner []*types.Var
	switch u := t.Underlying().(type) {
	case *types.Tuple:
		inner = slices.Collect(u.Variables())
	case interface{ Elem() types.Type }:
		return holds(u.Elem(), name, depth)
	case *types.Struct:
		inner = slices.Collect(u.Fields())
	}
	member, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return member != nil || slices.ContainsFunc(inner, func(v *types.Var) bool { return holds(v.Type(), name, depth-1) })
}

func (r *resolver) errors() {
	left := r.those(isNotField)
	for _, e := range r.lib.Errors {
		for _, s := range r.take(left, e.Names) {
			if _, isConst := s.Object.(*types.Const); isConst && !holds(s.Type(), "Error", 1) && s.Type() != types.Typ[types.Invalid] {
				r.problem(s.String(), "is a constant and no error, so that code shows only its value")
			}
			if _, isType := s.Object.(*types.TypeName); isType && e.Status != "" && !holds(s.Type(), e.Status, 1) && !embedsUnknown(s.Type()) {
				r.problem(s.String(), "has no member", e.Status)
			}
		}
	}
}

// embedsUnknown reports whether a struct has members from another module, which are not loaded.
func embedsUnknown(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool {
		return v.Embedded() && strings.Contains(v.Type().String(), "invalid type")
	})
}

func (r *resolver) retry(retry *catalog.Retry) {
	options, fields, runners := r.those(isNotField), r.those(isField), r.those(isCalled)
	for _, option := range retry.Options {
		taken := r.take(options, option.Names)
		r.settings(taken, option.Sets)
		for _, s := range taken {
			r.argument(s, option.Strategy, anything)
		}
	}
	for _, field := range retry.Fields {
		r.settings(r.take(fields, field.Names), field.Sets)
	}
	for _, runner := range retry.Runners {
		taken := r.take(runners, runner.Names)
		r.settings(taken, runner.Sets)
		for _, s := range taken {
			r.argument(s, runner.Op, function)
		}
	}
	others := r.those(isNotField)
	for _, marker := range retry.Markers {
		r.take(others, marker.Names)
	}
	for _, stepper := range retry.Steppers {
		r.take(others, stepper.Names)
	}
	r.take(others, retry.Policies)
	r.take(others, retry.Unanswered)
	r.take(others, retry.Only)
	r.take(fields, retry.Strategies)
}

// A kind is what an argument must be for the use that an entry makes of it.
type kind string

const (
	anything kind = "anything"
	text     kind = "a string"
	number   kind = "a number"
	function kind = "a function"
	canceler kind = "a context or a channel"
)

var kindOf = map[catalog.Setting]kind{
	catalog.Attempts: number, catalog.Retries: number, catalog.Elapsed: number, catalog.Delay: number, catalog.Factor: number,
	catalog.MaxDelay: number, catalog.Stop: number, catalog.Context: canceler,
	catalog.DelayFunc: function, catalog.RetryIf: function, catalog.StopIf: function, catalog.Hooks: function,
}

func (k kind) fits(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.Invalid || k == text && u.Info()&types.IsString != 0 || k == number && u.Info()&types.IsNumeric != 0
	case *types.Pointer:
		return k.fits(u.Elem())
	case *types.Slice:
		return k.fits(u.Elem())
	case *types.Signature:
		return k == function
	case *types.Chan:
		return k == canceler
	case *types.Interface:
		return u.Empty() || k == canceler && holds(t, "Done", 1)
	}
	return false
}

func (r *resolver) settings(symbols []symbol, sets catalog.Settings) {
	for setting, value := range sets {
		if digits, ok := strings.CutPrefix(value, "$"); ok {
			n, _ := strconv.Atoi(digits)
			for _, s := range symbols {
				r.argument(s, n, kindOf[setting])
			}
		}
	}
}

func (r *resolver) argument(s symbol, n int, want kind) {
	var t types.Type
	switch signature := s.signature(); {
	case n == 0:
		return
	case isField(s) && n == 1:
		t = s.Type()
	case signature == nil || n > signature.Params().Len():
		r.problem(s.String(), "has no argument", strconv.Itoa(n))
		return
	default:
		t = signature.Params().At(n - 1).Type()
	}
	if want != "" && want != anything && !want.fits(t) {
		r.problem("argument", strconv.Itoa(n), "of", s.String(), "is not", string(want))
	}
}
