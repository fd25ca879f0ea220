package report

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/output/finding"
)

func TestUsersTextStaysText(t *testing.T) {
	dir := repo.Resolve(t.TempDir())
	file := filepath.Join(dir, "a, 100%.go")
	if err := os.WriteFile(file, []byte("package a\r\n/* é\x1b[2J */ for {\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	at := token.Position{Filename: file, Line: 2, Column: 14}
	r := &Report{Dir: dir, Root: dir, Findings: []finding.Finding{
		{Span: finding.Span{Start: at, End: at}, Rule: "hotretry", Message: "POST /a%0A\n::notice::[b](c)"},
	}}
	for format, wants := range map[string][]string{
		"text":   {"a, 100%.go:2:14: hotretry: POST /a%0A ::notice::[b](c)\n     2 | /* é [2J */ for {\n"},
		"github": {"::error file=a%2C 100%25.go,line=2,col=13,title=retrylint hotretry::POST /a%250A%0A::notice::[b](c)\n"},
		"sarif":  {`"uri": "a,%20100%25.go"`, `"startColumn": 13`, `[b\\](c)`},
	} {
		var out strings.Builder
		if err := Formats[format](r, &out); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s: got\n%s\nwant it to hold %q", format, &out, want)
			}
		}
	}
}
