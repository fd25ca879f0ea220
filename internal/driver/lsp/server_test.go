package lsp

import (
	"context"
	"errors"
	"go/format"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/retrylint/retrylint/internal/driver/run"
)

// never is a pause after which only a save starts a run.
const never = time.Hour

// shop has a retry that makes a new key on each attempt, and no other flaw.
const shop = `-- .retrylint.yml --
writes: [{func: example.com/m/bank.Charge, keyArg: 1}]
rules: {blindretry: false}
-- bank/bank.go --
package bank

var Send func(key string) error

func Charge(key string) error { return Send(key) }
-- pay.go --
package m

import (
	"crypto/rand"
	"time"

	"example.com/m/bank"
)

func Pay() (err error) {
	for attempt := range 3 {
		if err = bank.Charge(rand.Text()); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
`

const loopHead = "for attempt := range 3"

func TestAFindingIsShownAndFixed(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			e := start(t, shop, Options{})
			e.write("pay.go", strings.ReplaceAll(shop[strings.Index(shop, "package m"):], "\n", ending))
			e.open("pay.go")
			d := e.expect("pay.go", "freshkey")[0]
			if d.Severity != protocol.DiagnosticSeverityError || d.Range.Start != e.find("pay.go", loopHead).Start {
				t.Errorf("the diagnostic is %+v", d)
			}
			atCharge := func(step protocol.DiagnosticRelatedInformation) bool {
				return step.Location.URI == e.id("pay.go").URI && step.Location.Range.Start.Line == d.Range.Start.Line+1
			}
			if !slices.ContainsFunc(d.RelatedInformation, atCharge) {
				t.Errorf("the trace is %+v", d.RelatedInformation)
			}
			if actions := e.actions("pay.go", e.find("pay.go", "func Pay")); len(actions) > 0 {
				t.Errorf("another line has the action %q", actions[0].Title)
			}

			fix := e.actions("pay.go", d.Range)[0]
			if !*fix.IsPreferred || strings.Contains(fix.Title, "unsafe") {
				t.Errorf("the fix is %+v", fix)
			}
			e.apply("pay.go", fix)
			e.expect("pay.go") // though nothing is saved
			fixed := string(e.texts["pay.go"])
			formatted, err := format.Source([]byte(fixed))
			if e.must(err); strings.ReplaceAll(string(formatted), "\n", ending) != fixed {
				t.Errorf("the fix is not formatted, or changes the line endings:\n%q", fixed)
			}
		})
	}
}

func TestAnUnsafeFixSaysWhatToCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("type-checks net/http")
	}
	t.Parallel()
	e := start(t, `-- .retrylint.yml --
rules: {blindretry: false}
-- order.go --
package m

import (
	"net/http"
	"time"
)

func Order(url string) error {
	for attempt := 0; ; attempt++ {
		req, err := http.NewRequest("POST", url+"/orders", nil)
		if err != nil {
			return err
		}
		resp, err := http.DefaultClient.Do(req)
		if err == nil {
			return resp.Body.Close()
		}
		if attempt == 2 {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
}
`, Options{})
	e.open("order.go")
	actions := e.actions("order.go", e.expect("order.go", "unkeyedwrite")[0].Range)
	if len(actions) != 3 {
		t.Fatalf("there are %d actions, and not a safe fix, an unsafe one and a comment", len(actions))
	}
	fix := actions[1]
	if !*actions[0].IsPreferred || *fix.IsPreferred || !strings.Contains(fix.Title, "(unsafe: check that ") {
		t.Errorf("the fixes are %q and %q", actions[0].Title, fix.Title)
	}
	e.apply("order.go", fix)
	e.expect("order.go") // with the import that the fix has added
}

func TestAnIgnoreCommentSilencesItsFinding(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{})
	e.open("pay.go")
	actions := e.actions("pay.go", e.expect("pay.go", "freshkey")[0].Range)
	e.apply("pay.go", actions[len(actions)-1])
	e.expect("pay.go")
	e.find("pay.go", "\n\t//retrylint:ignore freshkey "+placeholder+"\n\t"+loopHead)
}

func TestOneCauseIsOneDiagnostic(t *testing.T) {
	if testing.Short() {
		t.Skip("type-checks net/http")
	}
	t.Parallel()
	e := start(t, `-- .retrylint.yml --
rules: {blindretry: false, hotretry: false, losterror: false}
-- a.go --
package m

import "net/http"

func do(method, url string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(method, url, nil)
		var resp *http.Response
		if resp, err = http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		}
	}
	return err
}

func A() error { return do("POST", "https://shop.example/orders") }
func B() error { return do("POST", "https://shop.example/charges") }
func C() error { return do("POST", "https://shop.example/refunds") }
`, Options{})
	e.open("a.go")
	d := e.expect("a.go", "unkeyedwrite")[0]
	ignores := func(action *protocol.CodeAction) bool { return strings.HasPrefix(action.Title, "Ignore") }
	if slices.ContainsFunc(e.actions("a.go", d.Range), ignores) || !slices.ContainsFunc(e.actions("a.go", e.find("a.go", "func B")), ignores) {
		t.Error("a comment silences a call, and not its cause")
	}
}

func TestLevels(t *testing.T) {
	t.Parallel()
	e := start(t, strings.Replace(shop, "rules: {", "rules: {freshkey: warning, ", 1), Options{})
	e.open("pay.go")
	if d := e.expect("pay.go", "freshkey")[0]; d.Severity != protocol.DiagnosticSeverityWarning {
		t.Errorf("the severity is %v", d.Severity)
	}
}

func TestHover(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{Pause: never})
	e.open("pay.go")
	e.diagnostics("pay.go")
	e.replace("pay.go", "func Pay", "// Pay pays.\n//\n// Once.\nfunc Pay")
	shown := e.hover("pay.go", loopHead)
	for _, want := range []string{"```text\nretry in Pay", "attempts    3", "exponential from 1s", "a new key on each attempt", "worst case  3 attempts"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the hover lacks %q:\n%s", want, shown)
		}
	}
	if e.hover("pay.go", "bank.Charge") != shown || e.hover("pay.go", "time.Sleep") != "" || e.hover("pay.go", "func Pay") != "" {
		t.Error("the retry must be described on its first line and its operation, and nowhere else")
	}
}

func TestCodeThatDoesNotCompileKeepsItsFindings(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{Pause: never})
	e.open("pay.go")
	e.expect("pay.go", "freshkey")
	for _, mistake := range []string{"var wrong int = \"\"\n", "func (\n\n"} {
		e.replace("pay.go", "func Pay", mistake+"func Pay")
		e.save("pay.go")
		d := e.expect("pay.go", "freshkey")[0]
		if want := e.find("pay.go", loopHead).Start; d.Range.Start != want {
			t.Errorf("the finding is at %v, and its loop at %v", d.Range.Start, want)
		}
		if actions := e.actions("pay.go", d.Range); len(actions) != 1 || !strings.HasPrefix(actions[0].Title, "Ignore") {
			t.Errorf("a fix for the old text is on offer: %+v", actions)
		}
	}
	if len(e.shown) > 0 {
		t.Errorf("compile errors are for gopls to show, yet: %s", <-e.shown)
	}
}

func TestAnEditReachesItsImporters(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{Pause: never})
	e.open("pay.go")
	e.expect("pay.go", "freshkey")
	e.open("bank/bank.go")
	e.expect("pay.go", "freshkey")
	e.write(".retrylint.yml", "rules: {blindretry: false}\n")
	e.replace("bank/bank.go", "func Charge", "//retrylint:idempotent\nfunc Charge")
	e.save("bank/bank.go")
	e.expect("pay.go")
}

func TestABadConfigurationIsShownOnce(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{})
	if watch := await(t, e.registered); !strings.Contains(string(watch.RegisterOptions), ".retrylint.yml") {
		t.Errorf("the server watches %s", watch.RegisterOptions)
	}
	configure := func(content string) {
		e.write(".retrylint.yml", content)
		e.must(e.server.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{
			Changes: []protocol.FileEvent{{URI: e.id(".retrylint.yml").URI, Type: protocol.FileChangeTypeChanged}},
		}))
	}
	e.open("pay.go")
	e.expect("pay.go", "freshkey")
	for range 2 {
		configure("rules:\n  freshkee: false\n")
		if d := e.expect(".retrylint.yml", "")[0]; d.Range.Start.Line != 1 {
			t.Errorf("the mistake is shown as %+v", d)
		}
		e.expect("pay.go", "freshkey")
	}
	if message := await(t, e.shown); !strings.Contains(message, "freshkee") || len(e.shown) > 0 {
		t.Errorf("the message is %q, and %d follow it", message, len(e.shown))
	}
	configure("rules: {freshkey: false, blindretry: false}\n")
	e.expect(".retrylint.yml")
	e.expect("pay.go")
}

func TestANewerEditCancelsTheOlderRun(t *testing.T) {
	t.Parallel()
	started, first := make(chan struct{}), true
	e := start(t, shop, Options{Load: func(ctx context.Context, dir string, folders []string, work Work) (*run.Result, error) {
		if first {
			first = false
			close(started)
			<-ctx.Done()
			// A run that finishes all the same must not be shown.
			return loadPackages(context.WithoutCancel(ctx), dir, folders, work)
		}
		return loadPackages(ctx, dir, folders, work)
	}})
	e.open("pay.go")
	await(t, started)
	if e.hover("pay.go", loopHead) != "" {
		t.Error("a request must not wait for the run")
	}
	e.replace("pay.go", "func Pay", "//retrylint:ignore freshkey,hotretry a test\nfunc Pay")
	if params := await(t, e.published); params.Version != protocol.NewOptional(e.version) || len(params.Diagnostics) == 0 {
		t.Errorf("the first diagnostics are %+v", params)
	} else if params.Diagnostics[0].Code != protocol.String("directive") {
		t.Errorf("the first diagnostics are of the old text: %+v", params)
	}
}

func TestClosingClearsThePackage(t *testing.T) {
	t.Parallel()
	e := start(t, shop+"-- other.go --\npackage m\n", Options{})
	e.open("other.go")
	e.expect("pay.go", "freshkey")
	e.must(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("other.go")}))
	e.expect("pay.go")
}

func TestAPanicIsShownAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	e := start(t, shop, Options{Load: func(context.Context, string, []string, Work) (*run.Result, error) { panic("boom") }})
	e.open("pay.go")
	if message := await(t, e.shown); !strings.Contains(message, "boom") {
		t.Errorf("the message is %q", message)
	}
	e.must(e.server.Shutdown(t.Context()))
}

func TestDependenciesAreLeftAlone(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-f", "{{.Dir}}", "net/http", "go.lsp.dev/uri", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, dir := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		if isDependency(filepath.Clean(dir)) != (i < 2) {
			t.Errorf("isDependency(%s) is wrong", dir)
		}
	}
}

func TestLifeCycle(t *testing.T) {
	t.Parallel()
	code := func(err error) jsonrpc2.Code {
		if failure, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			return failure.Code
		}
		return 0
	}
	e := connect(t, "", Options{})
	if _, err := e.server.Hover(t.Context(), &protocol.HoverParams{}); code(err) != jsonrpc2.ServerNotInitialized {
		t.Errorf("before initialize: %v", err)
	}
	e.must(e.server.Exit(t.Context()))
	if err := await(t, e.ended); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit without shutdown: %v", err)
	}

	e = start(t, "", Options{})
	await(t, e.registered)
	if _, err := e.server.Rename(t.Context(), &protocol.RenameParams{}); code(err) != jsonrpc2.MethodNotFound {
		t.Errorf("a method of gopls's: %v", err)
	}
	for _, document := range []protocol.TextDocumentItem{{URI: "untitled:1.go"}, {URI: e.id("go.mod").URI}} {
		e.must(e.server.DidOpen(t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: document}))
	}
	e.must(e.server.DidChange(t.Context(), &protocol.DidChangeTextDocumentParams{}))
	e.must(e.server.Shutdown(t.Context()))
	if _, err := e.server.Hover(t.Context(), &protocol.HoverParams{}); code(err) != jsonrpc2.InvalidRequest {
		t.Errorf("after shutdown: %v", err)
	}
	e.must(e.server.Exit(t.Context()))
	e.must(await(t, e.ended))

	e = start(t, "", Options{})
	await(t, e.registered)
	e.must(e.hangUp())
	e.must(await(t, e.ended))
}
