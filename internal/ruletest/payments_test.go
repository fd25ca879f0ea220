package ruletest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPaymentsExample(t *testing.T) {
	t.Parallel()
	dir := emptyModule(t)
	check(t, os.CopyFS(filepath.Join(dir, "payments"), os.DirFS(filepath.Join(project, "examples", "payments"))))

	var got []string
	for _, f := range lint(t, dir, "./payments") {
		got = append(got, fmt.Sprintf("%s:%d: %s", f.file, f.line, f.rule))
	}
	slices.Sort(got)
	want := []string{
		"payments/payments.go:12: blindretry", "payments/payments.go:12: unkeyedwrite",
		"payments/payments.go:23: freshkey", "payments/payments.go:23: unboundedretry",
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings: %q\nwant: %q", got, want)
	}

	retrylint(t, dir, "-fix", "./payments")
	goCommand(t, dir, "build", "-trimpath", "./payments")
	for _, f := range lint(t, dir, "./payments") {
		t.Errorf("left after the fixes: %s: %s", f.rule, f.message)
	}
}
