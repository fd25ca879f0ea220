package main

import (
	"os"
	"strings"
	"testing"
)

// charge is a file whose loop, on line 12, retries a payment without a key.
const charge = `package m

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func Charge(ctx context.Context, client *http.Client, body string) (err error) {
	for attempt := range 3 {
		var req *http.Request
		if req, err = http.NewRequestWithContext(ctx, http.MethodPost, "https://bank.example/charges", strings.NewReader(body)); err != nil {
			return err
		}
		var resp *http.Response
		if resp, err = client.Do(req); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
			err = fmt.Errorf("the bank answered %s", resp.Status)
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
`

func TestAdoption(t *testing.T) {
	t.Parallel()
	// An old repository has findings. With a baseline, it passes.
	p := newPlace(t, "-- shop/go.mod --\n"+goMod("example.com/m")+"-- shop/old.go --\n"+buggy("m")+"\n"+blind("List"))
	shop := p.in("shop")
	shop.lint().exits(1).finds("old.go:4 blindretry", "old.go:14 blindretry")
	shop.write(".retrylint.baseline", shop.lint("baseline").exits(0).stdout)
	p.commit()
	gates := [][]string{{"-baseline", ".retrylint.baseline"}, {"-new-from-rev", "main"}}
	check := func(code int, args ...string) (outcomes []outcome) {
		t.Helper()
		for _, gate := range gates {
			outcomes = append(outcomes, shop.lint(append(args, gate...)...).exits(code))
		}
		return outcomes
	}
	check(0)

	// A pull request that moves code passes.
	p.git("switch", "-qc", "tidy")
	shop.write("old.go", "// Package m is a shop.\n"+buggy("m"))
	shop.write("list.go", header("m")+blind("List"))
	p.commit()
	check(0)

	// One that adds a retried charge fails, with an annotation on its line.
	shop.write("charge.go", charge)
	p.commit()
	for _, o := range check(1, "-format", "github") {
		o.says("::error file=shop/charge.go,line=12,col=2,title=retrylint unkeyedwrite::")
		if strings.Count(o.stdout, "\n") != strings.Count(o.stdout, "file=shop/charge.go,line=12,") {
			t.Errorf("other lines are annotated: %v", o)
		}
	}

	// -fix makes it pass, as -diff foretells, and leaves the old code alone.
	p.write("../patch", shop.lint("-diff", "-new-from-rev", "main").exits(1).stdout)
	shop.git("apply", "../../patch")
	patched := p.git("diff")
	p.git("restore", ".")
	shop.lint("-fix", "-new-from-rev", "main").exits(0).says("fixed unkeyedwrite in Charge (charge.go): ", "0 findings left")
	if fixed := p.git("diff"); fixed != patched || p.git("status", "--porcelain") != " M shop/charge.go\n" {
		t.Errorf("-fix made\n%s\nand -diff\n%s", fixed, patched)
	}
	check(0)
	shop.run("go", "build", "./...").exits(0)
}

func TestStaleEntries(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a/a.go --\n"+buggy("a")+"-- b/b.go --\n"+buggy("b")+"-- c/c.go --\n"+buggy("c"))
	p.write("known", p.lint("baseline").stdout)
	p.write("a/a.go", "package a\n")
	p.must(os.RemoveAll(p.path("b")))
	o := p.lint("-baseline", "known", "./a").exits(0).says("known:2: stale", "example.com/m/a.Get", "known:3: stale")
	if strings.Contains(o.stderr, "known:4") {
		t.Errorf("an entry of a package that was not analyzed is called stale: %v", o)
	}
}

func TestBaselineAsASetting(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- a/a.go --\n"+buggy("a")+"-- .retrylint.yml --\nbaseline: known\n")
	p.lint().exits(2).says("known: no such file")
	p.write("known", "") // as the shell leaves it before retrylint starts
	p.write("known", p.lint("baseline").exits(0).stdout)
	p.write("a/b.go", header("a")+blind("New"))
	p.in("a").lint().exits(1).finds("b.go:4 blindretry")
	p.vet("./...").exits(1).finds("a/b.go:4 blindretry")
	p.lint("-baseline=").finds("a/a.go:4 blindretry", "a/b.go:4 blindretry")

	// go vet's cache does not outlast an edit of the baseline.
	p.write("known", p.lint("baseline").exits(0).stdout)
	p.vet("./...").exits(0)
	p.write("a/b.go", header("a"))
	p.lint().exits(0).says("known:3: stale entry")
}
