package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestSitesTellsOfWhatItGaveUp(t *testing.T) {
	t.Parallel()
	huge := strings.Replace(blind("Huge"), "\t\tif err", "n := 0\n"+strings.Repeat("n++\n", 500_000)+"if err", 1)
	p := newModule(t, "-- a.go --\n"+buggy("m")+"-- b.go --\n"+header("m")+huge)
	p.lint("sites").exits(0).says("retry in Get", "warning: b.go:3:1: Huge takes too long to simulate")
}

// A study that found each of the functions too heavy in turn would run out of fuel.
func TestARetryOfMutualRecursionIsFound(t *testing.T) {
	t.Parallel()
	const n = 300
	text := header("m") + strings.Replace(blind("Get"), "api.Fetch()", "f0(api)", 1)
	for i := range n {
		text += fmt.Sprintf("func f%d(api interface{ Fetch() error }) error { f%d(api); f%d(api); f%d(api); return api.Fetch() }\n",
			i, (i+1)%n, (i*7+3)%n, (i*11+5)%n)
	}
	newModule(t, "-- a.go --\n"+text).lint().exits(1).finds("a.go:4 blindretry")
}

func TestACostlyCalleeHidesNoWrite(t *testing.T) {
	t.Parallel()
	source := func(key string) string {
		var fields, tests strings.Builder
		for i := range 300 {
			fmt.Fprintf(&fields, "\tF%d string\n", i)
			fmt.Fprintf(&tests, "\tif f.F%d != \"\" {\n\t\tq[\"f%[1]d\"] = f.F%[1]d\n\t}\n", i)
		}
		return `
-- a.go --
package m

import (
	"os"
	"time"
)

type Till interface {
	Refund(cents int, idempotencyKey string) error
}

func Repay(till Till, f *Form) (err error) {
	for n := range 3 {
		if err = send(till, f); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

type Form struct {
` + fields.String() + `}

func send(till Till, f *Form) error {
	q := map[string]string{}
` + tests.String() + `	return till.Refund(len(q), ` + key + `)
}
`
	}
	newModule(t, source(`""`)).lint().exits(1).says("unkeyedwrite: error: send")
	newModule(t, source(`q["f1"]`)).lint().exits(0).says("send takes too long to simulate")
}
