package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func has(s *Store, name string) bool {
	_, ok := s.Get(NewHash(name).Sum())
	return ok
}

func TestKeys(t *testing.T) {
	if NewHash("k").Strings("ab", "c").Sum() == NewHash("k").Strings("a", "bc").Sum() {
		t.Error("the bounds of the parts do not count")
	}
	s, spoiled := Open(t.TempDir()), NewHash("k").Key(Key{}).Strings("more").Sum()
	s.Put(spoiled, []byte("data"))
	if _, ok := s.Get(spoiled); ok {
		t.Error("an entry that depends on the zero key is stored")
	}
}

func TestAnUnusableFolderIsAMiss(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o666))
	// This store can write nothing, like one on a full disk.
	dir := t.TempDir()
	blocked := Open(dir)
	must(t, Clean(dir))
	for _, s := range []*Store{Open(file), Open(""), blocked} {
		s.Put(NewHash("a").Sum(), []byte("data"))
		if s.Trim(); has(s, "a") {
			t.Error("an entry is found")
		}
	}
}

func age(t *testing.T, s *Store, by time.Duration) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(s.dir, "??", "*"))
	must(t, err)
	for _, name := range names {
		must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-by)))
	}
}

func TestTrimming(t *testing.T) {
	s := Open(t.TempDir())
	put := func(name string) { s.Put(NewHash(name).Sum(), bytes.Repeat([]byte(name), 100_000/len(name))) }
	put("stale")
	age(t, s, 7*24*time.Hour)
	put("used")
	put("idle")
	if s.Trim(); has(s, "stale") || !has(s, "idle") {
		t.Error("want the week-old entry gone, and no other")
	}
	age(t, s, 3*time.Hour)
	has(s, "used")
	if s.shrink(150_000); has(s, "idle") || !has(s, "used") {
		t.Error("want the entry gone that was used longest ago, and no other")
	}
}

func TestCleanDeletesOnlyEntries(t *testing.T) {
	dir := t.TempDir()
	Open(dir).Put(NewHash("a").Sum(), []byte("data"))
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o666))
	must(t, Clean(dir))
	if _, err := os.Stat(filepath.Join(dir, "notes.txt")); err != nil || has(Open(dir), "a") {
		t.Errorf("want the entry gone and the other file kept: %v", err)
	}
}
