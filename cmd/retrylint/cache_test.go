package main

import (
	"path/filepath"
	"testing"
)

func TestTheCacheCommand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := newModule(t, "-- a.go --\n"+buggy("m")).with("RETRYLINT_CACHE=" + dir)
	filled := func() bool {
		entries, err := filepath.Glob(filepath.Join(dir, "*", "??", "*"))
		p.must(err)
		return len(entries) > 0
	}
	off := p.with("RETRYLINT_CACHE=off").lint("-json").exits(1)
	for range 2 {
		if o := p.lint("-json").exits(1); o.stdout != off.stdout || !filled() {
			t.Errorf("want a filled cache and the output\n%s\nbut %v", off.stdout, o)
		}
	}
	p.lint("cache", "dir").exits(0).says(dir)
	if p.lint("cache", "clean").exits(0); filled() {
		t.Error("entries are left")
	}
	p.lint("cache", "purge").exits(2).says("dir | clean")
	p.with("RETRYLINT_CACHE=here").lint().exits(2).says("absolute path")
}
