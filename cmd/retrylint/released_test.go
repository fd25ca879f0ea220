package main

import (
	"os"
	"strings"
	"testing"
)

// testdata/released holds a policy and a baseline that the first release, 6b149ac, wrote, and a configuration that
// it read. Users have such files, so these are never renewed.
func TestFilesOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "")
	p.must(os.CopyFS(p.dir, os.DirFS("testdata/released")))
	p.lint("policy", "check", "retry-policy.json").exits(0)

	// Each finding takes one entry, so if none is stale, every flaw that was excused still is.
	before := len(findingLine.FindAllString(p.lint().exits(1).stdout, -1))
	excused := func(entries string) {
		t.Helper()
		p.write("entries", entries)
		o := p.lint("-baseline", "entries")
		after := len(findingLine.FindAllString(o.stdout, -1))
		if o.stderr != "" || before-after != strings.Count(entries, "\n")-1 || strings.Contains(o.stdout, "legacy") {
			t.Errorf("of %d findings, %d are left: %v", before, after, o)
		}
	}
	entries := p.read(".retrylint.baseline")
	excused(entries)
	// That must not depend on how an operation is named.
	excused(strings.NewReplacer(".Settle", ".Post", ".Refund", ".Give").Replace(entries))
}
