package conflict

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

var sources = []string{`package p

import (
	"fmt"
	"time"
)

func f() {
	first()
	second()
	time.Sleep(1)
}

func g() {
	third()
	time.Sleep(2)
	fmt.Println()
}
`, "package p\n\nfunc h() {}\n"}

func TestSet(t *testing.T) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(fset, "p.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	type edits = []analysis.TextEdit
	replace := func(old, text string) analysis.TextEdit {
		pos := files[0].FileStart + token.Pos(strings.Index(sources[0], old))
		return analysis.TextEdit{Pos: pos, End: pos + token.Pos(len(old)), NewText: []byte(text)}
	}
	before := func(old, text string) analysis.TextEdit {
		return analysis.TextEdit{Pos: replace(old, "").Pos, NewText: []byte(text)}
	}
	atEnd := func(file int, text string) analysis.TextEdit {
		return analysis.TextEdit{Pos: files[file].FileEnd, NewText: []byte(text)}
	}
	const pause, classify = "\nfunc pause() {}\n", "\nfunc classify() {}\n"
	for name, test := range map[string]struct {
		a, b     edits
		together bool
	}{
		"apart":                       {edits{replace("first()", "a()")}, edits{replace("second()", "b()")}, true},
		"identical":                   {edits{replace("first()", "a()")}, edits{replace("first()", "a()")}, true},
		"overlapping":                 {edits{replace("first()", "a()")}, edits{replace("rst()\n\tsec", "")}, false},
		"insertion in a replacement":  {edits{replace("first()", "a()")}, edits{before("rst()", "x")}, false},
		"insertions at one offset":    {edits{before("first", "a()\n")}, edits{before("first", "b()\n")}, false},
		"touching":                    {edits{replace("first", "a")}, edits{before("()\n\tsecond", "[T]")}, false},
		"a local and a loop variable": {edits{before("first", "n := 0\n")}, edits{replace("second()", "for n := range 3 {}")}, false},
		"imports at one offset":       {edits{before(`"fmt"`, `"errors"`+"\n")}, edits{before(`"fmt"`, `"context"`+"\n")}, true},
		"import groups at one offset": {edits{before(`"fmt"`, `"errors"`+"\n\n")}, edits{before(`"fmt"`, `"context"`+"\n\n")}, false},
		"one name for two imports":    {edits{before(`"fmt"`, `"crypto/rand"`+"\n")}, edits{before(`"time"`, `"math/rand/v2"`+"\n")}, false},
		"a dropped import":            {edits{replace(`"fmt"`, "")}, edits{before("first", "fmt.Print()\n")}, false},
		"the last two uses":           {edits{replace("time.Sleep(1)", "a()")}, edits{replace("time.Sleep(2)", "b()")}, false},
		"a use that is written again": {edits{replace("time.Sleep(1)", "time.Sleep(3)")}, edits{replace("time.Sleep(2)", "b()")}, true},
		"the same helpers":            {edits{atEnd(0, pause), atEnd(0, classify)}, edits{atEnd(0, pause), atEnd(0, classify)}, true},
		"other helpers at one end":    {edits{atEnd(0, pause)}, edits{atEnd(0, classify), atEnd(0, pause)}, false},
		"one helper in two files":     {edits{atEnd(0, pause)}, edits{atEnd(1, pause)}, false},
		"two helpers in two files":    {edits{atEnd(0, pause)}, edits{atEnd(1, classify)}, true},
		"one constant twice":          {edits{before("func f", "const limit = 1\n")}, edits{before("func g", "const limit = 1\n")}, false},
		"one local twice":             {edits{before("first", "key := a()\n")}, edits{before("second", "var key = b()\n")}, false},
		"locals of two functions":     {edits{before("first", "key := a()\n")}, edits{before("third", "key := a()\n")}, true},
		"locals of two statements":    {edits{before("first", "if err := a(); err != nil { x := 1 }\n")}, edits{before("second", "if err := b(); err != nil { x := 2 }\n")}, true},
	} {
		for _, pair := range [][2]edits{{test.a, test.b}, {test.b, test.a}} {
			set := NewSet(files)
			add := func(e edits) bool { return set.Add(analysis.SuggestedFix{TextEdits: JoinInsertions(e)}) }
			if first, second := add(pair[0]), add(pair[1]); !first || second != test.together {
				t.Errorf("%s: the first fix is taken: %t, and the second: %t", name, first, second)
			}
		}
	}
}
