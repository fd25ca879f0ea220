package ruletest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/suite"
)

func rules() []suite.Rule {
	all := slices.Clone(suite.New(func() suite.Settings { return suite.Settings{} }).Rules)
	slices.SortFunc(all, func(a, b suite.Rule) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// fence returns the first block of code in that language under a heading, or "".
func fence(doc, heading, language string) string {
	_, section, _ := strings.Cut(doc, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	if block := regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$").FindStringSubmatch(section); block != nil {
		return block[1]
	}
	return ""
}

// A block of YAML in a rule's doc is the configuration of both its examples.
func TestExamples(t *testing.T) {
	t.Parallel()
	dir := emptyModule(t)
	var flags []string
	strict := map[string]bool{}
	for _, rule := range rules() {
		if strict[rule.Name] = rule.Strict; rule.Strict {
			flags = append(flags, "-"+rule.Name)
		}
		doc := rule.Analyzer.Doc
		for _, heading := range []string{"Wrong", "Right"} {
			example := fence(doc, heading, "go")
			if example == "" {
				t.Errorf("%s has no Go file under the heading %s", rule.Name, heading)
				continue
			}
			write(t, filepath.Join(dir, rule.Name, heading, "example.go"), example)
		}
		if config := fence(doc, "Why it matters", "yaml") + fence(doc, "Wrong", "yaml"); config != "" {
			write(t, filepath.Join(dir, rule.Name, ".retrylint.yml"), config)
		}
	}
	// Naming rules runs those alone.
	findings := append(lint(t, dir, "./..."), lint(t, dir, append(flags, "./...")...)...)
	for _, rule := range rules() {
		if !slices.ContainsFunc(findings, func(f finding) bool { return f.rule == rule.Name && f.file == rule.Name+"/Wrong/example.go" }) {
			t.Errorf("%s does not report its wrong example", rule.Name)
		}
		for _, f := range findings {
			if f.file == rule.Name+"/Right/example.go" && (f.rule == rule.Name || !strict[f.rule]) {
				t.Errorf("the right example of %s is reported: %s: %s", rule.Name, f.rule, f.message)
			}
		}
	}
}

func TestPagesAreCurrent(t *testing.T) {
	const notice = "<!-- Generated from %s by `go test ./internal/ruletest -run Pages -update`. -->\n\n"
	pages := filepath.Join(project, "docs", "rules")
	index := fmt.Sprintf(notice, "passes/*/doc.md") + "# Rules\n\n`retrylint explain RULE` prints each of these pages.\n\n" +
		"| Rule | What it does | Profile |\n| --- | --- | --- |\n"
	for _, rule := range rules() {
		summary, body, _ := strings.Cut(rule.Analyzer.Doc, "\n")
		summary = strings.Replace(summary, "report ", "Reports ", 1)
		profile, note := "default", ""
		if rule.Strict {
			profile, note = "strict", " Only the strict profile turns it on."
		}
		page := fmt.Sprintf(notice+"# %s\n\n%s.%s\n%s", "the rule's doc.md", rule.Name, summary, note, body)
		golden(t, filepath.Join(pages, rule.Name+".md"), page)
		index += fmt.Sprintf("| [%s](%[1]s.md) | %s | %s |\n", rule.Name, summary, profile)
	}
	golden(t, filepath.Join(pages, "README.md"), index)
}
