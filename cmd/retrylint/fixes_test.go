package main

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Each file is a package with one retry. Its first line is "// +TEXT" if the fix must write that, or "// -TEXT" if it must not.
const fixShapes = `
-- constant/a.go --
// +return true, fmt.Errorf("giving up
package constant

import (
	"os"
	"time"
)

func Handle(api interface{ Fetch() error }) (handled bool, err error) {
	for {
		err := api.Fetch()
		if err == nil {
			return true, nil
		}
		if !os.IsTimeout(err) {
			return true, err
		}
		time.Sleep(time.Second)
	}
}
-- daemon/a.go --
// -maxAttempts
package daemon

import "time"

func Restore(api interface{ Fetch() error }) {
	for {
		if err := api.Fetch(); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}
-- chained/a.go --
// +log.Warnf("giving up
package chained

import (
	"os"
	"time"
)

type Logger interface {
	WithField(string, int) Logger
	Warnf(string, ...any)
}

func Load(log Logger, api interface{ Fetch() error }) bool {
	for {
		err := api.Fetch()
		if !os.IsTimeout(err) {
			return err == nil
		}
		log.WithField("pause", 1).Warnf("failed")
		time.Sleep(time.Second)
	}
}
-- pointer/a.go --
// -backoffDelay
package pointer

import "time"

func rest(d *time.Duration) {
	time.Sleep(*d)
	*d = min(*d*2, time.Minute)
}

func Get(api interface{ Fetch() error }) (err error) {
	pause := time.Second
	for range 3 {
		if err = api.Fetch(); err == nil {
			return nil
		}
		rest(&pause)
	}
	return err
}
-- carried/a.go --
// +isPermanent(err)
package carried

import (
	"net/http"
	"time"
)

type StatusError struct{ Code int }

func (e *StatusError) Error() string { return "refused" }

func get(url string) (*http.Response, error) {
	resp, err := http.Get(url)
	if err == nil && resp.StatusCode >= 400 {
		resp.Body.Close()
		return nil, &StatusError{resp.StatusCode}
	}
	return resp, err
}

func Get(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}
-- comment/a.go --
// -+//\n
package comment

import "time"

// Get is not as gofmt would have it.
//nolint:all
func Get(api interface{ Fetch() error }) error {
	for {
		if err := api.Fetch(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}
`

func TestFixesSuitTheCodeAroundThem(t *testing.T) {
	t.Parallel()
	p := newModule(t, fixShapes)
	o := p.lint("-strict", "-unsafe-fixes", "-diff").exits(1)
	if strings.Contains(o.stderr, "did not fix") {
		t.Error(o.stderr)
	}
	patches := map[string]string{}
	for patch := range strings.SplitSeq(o.stdout, "diff --git a/") {
		name, _, _ := strings.Cut(patch, " ")
		for line := range strings.Lines(patch) {
			if strings.HasPrefix(line, "+") {
				patches[name] += line
			}
		}
	}
	for _, file := range txtar.Parse([]byte(fixShapes)).Files {
		first, _, _ := strings.Cut(strings.TrimPrefix(string(file.Data), "// "), "\n")
		if text := strings.ReplaceAll(first[1:], `\n`, "\n"); strings.Contains(patches[file.Name], text) != (first[0] == '+') {
			t.Errorf("%s: want %s, but the patch is\n%s", file.Name, first, patches[file.Name])
		}
	}
}

// Of the sentinels beside an interface, a fix stops only on those that the operation is taken to return.
func TestFixesGuessNoErrorsFromAGrabBag(t *testing.T) {
	t.Parallel()
	const shared = "package shared\n\nvar ErrInvalidColour error\n\ntype API interface{ Fetch() error }\n"
	p := newModule(t, "-- shared/a.go --\n"+shared+"-- a.go --\npackage m\n\nimport \"example.com/m/shared\"\n\n"+
		strings.Replace(blind("Get"), "interface{ Fetch() error }", "shared.API", 1))
	p.lint("-unsafe-fixes", "-diff").exits(1).says("fixes 0 findings")
	p.write("shared/a.go", shared+"\nvar ErrUnauthorized error\n")
	if o := p.lint("-unsafe-fixes", "-diff").exits(1).says("shared.ErrUnauthorized"); strings.Contains(o.stdout, "ErrInvalidColour") {
		t.Errorf("the fix stops on an error that Fetch has nothing to do with:\n%s", o.stdout)
	}
}

func TestNoFixOnOfferIsRefused(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "").in(filepath.Join(project, "testdata", "src"))
	p.run("go", "mod", "download").exits(0)
	if o := p.lint("-strict", "-diff", "./...").exits(1); strings.Contains(o.stderr, "did not fix") {
		t.Error(o.stderr)
	}
}

// Export data, from which go vet reads client, does not show that it imports fault.
func TestVetFixKnowsTheErrorsBelowAnImport(t *testing.T) {
	t.Parallel()
	p := newModule(t, `
-- fault/a.go --
package fault

type Status struct{ Code int }

func (*Status) Error() string { return "refused" }
-- client/a.go --
package client

import (
	"net/http"

	"example.com/m/fault"
)

//go:noinline
func Fetch() error {
	resp, err := http.Get("https://example.com/tides")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return &fault.Status{Code: resp.StatusCode}
	}
	return nil
}
-- a.go --
package m

import (
	"time"

	"example.com/m/client"
	"example.com/m/fault"
)

var _ fault.Status

func Get() (err error) {
	for range 3 {
		if err = client.Fetch(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
`)
	p.vet("-fix", ".").exits(0)
	if fixed := p.read("a.go"); !strings.Contains(fixed, "*fault.Status") {
		t.Errorf("go vet -fix left\n%s", fixed)
	}
}
