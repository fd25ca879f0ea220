package blindretry

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/analysis/retries"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/rule"
)

const operations = `package m

import (
	"errors"
	"net/http"
	"time"
)

var ErrSoldOut = errors.New("no seats")

func check(resp *http.Response, err error) error {
	if err == nil && resp.StatusCode >= 300 {
		return errors.New(resp.Status)
	}
	return err
}

func read() error  { return check(http.Get("https://hall.example/seats")) }
func Login() error { return read() }
func write() error { return check(http.Post("https://hall.example/orders", "", nil)) }

func hold() error {
	resp, err := http.Get("https://hall.example/seats")
	if err == nil && resp.StatusCode == http.StatusGone {
		return ErrSoldOut
	}
	return check(resp, err)
}

type Hall interface{ Fetch() error }
`

func loop(attempts int, pause, call string) string {
	return fmt.Sprintf("for n := range %d { if %s == nil { break }; time.Sleep(%s << n) }", attempts, call, pause)
}

func TestLevelsAndMessages(t *testing.T) {
	const quick, slow = "time.Millisecond", "4 * time.Second"
	run := func(body string) string { return "func Run(h Hall) { " + body + " }" }
	helper := "func again(fn func() error) { " + loop(3, quick, "fn()") + " }\n"
	for _, test := range []struct {
		name, code string
		level      rule.Level
		says       string
	}{
		{"business", run(loop(2, quick, "hold()")), rule.Error, "even ErrSoldOut, a refusal that will not change (2 attempts over 1ms)"},
		{"write", run(loop(3, quick, "write()")), rule.Error, "even HTTP 400"},
		{"credentials", run(loop(3, quick, "Login()")), rule.Error, "even HTTP 401"},
		{"many attempts", run(loop(5, quick, "read()")), rule.Error, "(5 attempts over 15ms)"},
		{"long", run(loop(3, slow, "read()")), rule.Error, "(3 attempts over 12s)"},
		{"quick read", run(loop(4, quick, "read()")), rule.Warning, "even HTTP 401"},
		{"unknown errors", run(loop(6, slow, "h.Fetch()")), rule.Warning, "even one that will never clear (6 attempts over 2m4s)"},
		{"goroutine", run("go func() { " + loop(5, slow, "read()") + " }()"), rule.Warning, "read is"},
		{"business in a goroutine", run("go func() { " + loop(2, quick, "hold()") + " }()"), rule.Error, "hold is"},
		{"worker", run(loop(5, slow, "read()")) + "\nfunc Start() { go Run(nil) }", rule.Warning, "read is"},
		{"worker that is also called", run(loop(5, slow, "read()")) + "\nfunc Start() { go Run(nil); Run(nil) }", rule.Error, "read is"},
		{"service loop", run("for { " + loop(5, slow, "read()") + "; time.Sleep(time.Hour) }"), rule.Warning, "read is"},
		{"helper", helper, rule.Warning, "the function passed to again is"},
		{"helper's worst caller", helper + run("again(read); again(hold)"), rule.Error, "hold, passed to again, is"},
	} {
		t.Run(test.name, func(t *testing.T) {
			src := source.New(func() source.Options { return source.Options{} })
			model := retries.New(src, func() retries.Options { return retries.Options{Catalog: catalog.New(catalog.File{})} })
			findings := codetest.Result[[]rule.Finding](t, New(model), codetest.Load(t, operations+test.code))
			if len(findings) != 1 {
				t.Fatalf("got %d findings", len(findings))
			}
			if f := findings[0]; f.Level() != test.level || !strings.Contains(f.Message, test.says) {
				t.Errorf("got %s: %s\nwant %s: %s", f.Level(), f.Message, test.level, test.says)
			}
		})
	}
}
