package report

import (
	"bytes"
	"encoding/json"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/rule"
)

// sample returns a report with one warning on the second line of a file, and that finding for a test to change.
func sample(t *testing.T, name, text string) (*Report, *finding.Finding) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	at := token.Position{Filename: filepath.Join(dir, name), Line: 2, Column: 14}
	if err := os.WriteFile(at.Filename, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	f := finding.Finding{Span: finding.Span{Start: at, End: at}, Rule: "hotretry", Level: rule.Warning, Message: "no pause", Dir: dir}
	r := &Report{Dir: dir, Root: dir, Findings: []finding.Finding{f}}
	return r, &r.Findings[0]
}

// check looks for texts in the output of each format, where JSON is on one line.
func check(t *testing.T, r *Report, wants map[string][]string) {
	t.Helper()
	for name, wants := range wants {
		format := Formats[name]
		if name == "summary" {
			format = (*Report).Summary
		}
		var out, compact bytes.Buffer
		if err := format(r, &out); err != nil {
			t.Fatal(err)
		}
		if json.Compact(&compact, out.Bytes()) == nil {
			out = compact
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s: got\n%s\nwant it to hold %q", name, &out, want)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	r, f := sample(t, "::a, 100%\u202e.go", "package a\r\n/* é\x1b[2J */ for {\r\n")
	f.Message = "POST /a%0A\n::notice::[b](c)\u009b##[error]"
	check(t, r, map[string][]string{
		"text":    {"./::a, 100% .go:2:14: hotretry: warning: POST /a%0A ::notice::[b](c) ## [error]\n     2 | /* é [2J */ for {\n"},
		"github":  {"::warning file=%3A%3Aa%2C 100%25 .go,line=2,col=13,title=retrylint hotretry::POST /a%250A ::notice::[b](c) ## [error]\n"},
		"sarif":   {`a,%20100%25%E2%80%AE.go"`, `"startColumn":13`, `[b\\](c)`},
		"json":    {`100%\u202e.go`, `\u009b##\u005berror]`},
		"summary": {"\n    ./::a, 100% .go:2: hotretry: warning: POST"},
	})
}

func TestLevelAndTraceInEveryFormat(t *testing.T) {
	r, f := sample(t, "a.go", "package a\n")
	step := func(file, message string) finding.Step {
		at := token.Position{Filename: file, Line: 7, Column: 1}
		return finding.Step{Span: finding.Span{Start: at, End: at}, Message: message}
	}
	f.Trace = []finding.Step{step(filepath.Join(r.Root, "bank", "b.go"), "fails here"), step("/cache/sdk/c.go", "is sent here")}
	f.Fixes = []finding.Fix{{Title: "Pause"}}
	r.Retries, r.Unclear = 3, 1
	check(t, r, map[string][]string{
		"text":    {"no pause\n    bank/b.go:7: fails here\n    /cache/sdk/c.go:7: is sent here\n    fix: Pause (retrylint -fix)\n"},
		"github":  {"::warning file=a.go,", "::no pause%0Abank/b.go:7: fails here%0A/cache/sdk/c.go:7: is sent here%0Afix: Pause"},
		"json":    {`"category":"warning"`, `"related":[{"posn":"` + f.Trace[0].Start.String()},
		"sarif":   {`"level":"warning"`, `"codeFlows"`, `{"uri":"bank/b.go","uriBaseId":"%SRCROOT%"}`, `{"uri":"file:///cache/sdk/c.go"}`},
		"gitlab":  {`"check_name":"hotretry"`, `"severity":"minor","location":{"path":"a.go","lines":{"begin":2}}`, "bank/b.go:7: fails here"},
		"summary": {"\n        bank/b.go:7: fails here\n", "0 errors, 1 warning, 1 fix; 3 retries examined, 1 not fully understood."},
	})
}

func TestSummarySaysWhenItIsCutShort(t *testing.T) {
	r, f := sample(t, "a.go", "package a\n")
	last := *f
	last.Level, last.Message = rule.Error, "the only error"
	r.Findings = append(slices.Repeat(r.Findings, maxListed+1), last)
	check(t, r, map[string][]string{"summary": {"the only error", "cut short: 2 more"}})
}

func TestSARIFInsertsAtTheEndOfAFile(t *testing.T) {
	const text = "package a\n\nfunc f() {}\n"
	r, f := sample(t, "a.go", text)
	end := token.Position{Filename: f.Start.Filename, Offset: len(text), Line: 3, Column: 13} // as go/token has it
	f.Fixes = []finding.Fix{{Edits: []finding.Edit{{Span: finding.Span{Start: end, End: end}, Text: "func g() {}\n"}}}}
	check(t, r, map[string][]string{"sarif": {`"deletedRegion":{"startLine":4,"startColumn":1,"endLine":4,"endColumn":1}`}})
}

// The values are those that github/codeql-action gives.
func TestLineHashes(t *testing.T) {
	lines := []string{"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"}
	for text, want := range map[string][]string{
		"":                         {"c129715d7a2bc9a3:1"},
		" a\nb\n  \t\tc\n d":       lines,
		" a\r\nb\r\n  \t\tc\r\n d": lines,
	} {
		if got := lineHashes(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
