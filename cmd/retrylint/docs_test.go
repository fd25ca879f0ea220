package main

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the output that the manual shows")

var transcript = regexp.MustCompile("(?s)```(console|diff)\n\\$ retrylint ([^\n]*)\n.*?```\n")

// The manual's transcripts are runs in examples/.
func TestManualShowsRealOutput(t *testing.T) {
	t.Parallel()
	root := newPlace(t, "").in(project)
	for _, page := range []string{"README.md", "docs/command-line.md", "docs/fixes.md", "docs/ci.md"} {
		text := root.read(page)
		current := transcript.ReplaceAllStringFunc(text, func(block string) string {
			p, parts := newPlace(t, ""), transcript.FindStringSubmatch(block)
			p.git("init", "-q")
			p.must(os.CopyFS(p.path("examples"), os.DirFS(root.path("examples"))))
			o := p.in("examples").run(binary, strings.Fields(parts[2])...)
			real := "```" + parts[1] + "\n$ retrylint " + parts[2] + "\n" + o.stdout + o.stderr + "```\n"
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
