package ruletest

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestFindings(t *testing.T) {
	t.Parallel()
	checkWants(t, copyOfCases(t))
}

// checkWants compares the findings in the module at dir with its want comments.
func checkWants(t *testing.T, dir string) {
	t.Helper()
	findings := lint(t, dir, "-each-call", pattern())
	files := sources(t, dir)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for i, line := range strings.Split(files[name], "\n") {
			for _, want := range wants(t, line) {
				rule, expr, _ := strings.Cut(want, ": ")
				message, err := regexp.Compile(expr)
				check(t, err)
				match := slices.IndexFunc(findings, func(f finding) bool {
					return f.file == name && f.line == i+1 && f.rule == rule && message.MatchString(f.message)
				})
				if match < 0 {
					t.Errorf("%s:%d: missing %s", name, i+1, want)
					continue
				}
				findings = slices.Delete(findings, match, match+1)
			}
		}
	}
	for _, f := range findings {
		t.Errorf("%s:%d: unexpected %s: %s", f.file, f.line, f.rule, f.message)
	}
}

// wants returns the quoted strings of a line's want comment.
func wants(t *testing.T, line string) []string {
	t.Helper()
	var all []string
	for _, rest, _ := strings.Cut(line, "// want "); rest != ""; {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			t.Fatalf("%s: want takes quoted strings", line)
		}
		want, _ := strconv.Unquote(quoted)
		all = append(all, want)
		rest = strings.TrimSpace(rest[len(quoted):])
	}
	return all
}
