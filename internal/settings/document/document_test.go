package document

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadGivesUTF8(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	for _, saved := range []string{"é", "\uFEFFé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if err := os.WriteFile(name, []byte(saved), 0o666); err != nil {
			t.Fatal(err)
		}
		if text, err := Read(name, len(saved)); string(text) != "é" {
			t.Errorf("%q: got %q and %v", saved, text, err)
		}
		if _, err := Read(name, len(saved)-1); err == nil {
			t.Errorf("%q is read in spite of the limit", saved)
		}
	}
}

func TestAliasesCannotMultiplyTheWork(t *testing.T) {
	row := func(item string) string { return "[" + strings.Repeat(item+", ", 200) + "]" }
	doc, err := ParseYAML("file", []byte("[&b [&a "+row("1")+", "+row("*a")[1:]+", "+row("*b")[1:]))
	if err != nil {
		t.Fatal(err)
	}
	if err := doc.Decode("it", doc.Root, new([][][]int)); err == nil || !strings.Contains(err.Error(), "aliases expand") {
		t.Errorf("got %v", err)
	}
}
