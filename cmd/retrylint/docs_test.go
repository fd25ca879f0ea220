package main

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the output that the manual shows")

var transcript = regexp.MustCompile("(?s)```console\n\\$ retrylint ([^\n]*)\n.*?```\n")

// The manual's transcripts are runs in examples/.
func TestManualShowsRealOutput(t *testing.T) {
	t.Parallel()
	root := newPlace(t, "").in(project)
	for _, page := range []string{"docs/command-line.md", "docs/ci.md"} {
		text := root.read(page)
		current := transcript.ReplaceAllStringFunc(text, func(block string) string {
			p, args := newPlace(t, ""), transcript.FindStringSubmatch(block)[1]
			p.must(os.CopyFS(p.dir, os.DirFS(root.path("examples"))))
			o := p.lint(strings.Fields(args)...)
			real := "```console\n$ retrylint " + args + "\n" + o.stdout + o.stderr + "```\n"
			if real != block && !*update {
				t.Errorf("%s is out of date; -update writes\n%s", page, real)
			}
			return real
		})
		if *update {
			root.write(page, current)
		}
	}
}
