package cli

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/mod/module"

	"github.com/retrylint/retrylint/internal/settings/spelling"
)

const checkHelp = `Retrylint finds retries that charge a customer twice, hammer a dead service
or never end, and fixes them.

Usage:
  retrylint [flags] [packages]           report findings; the default is every module below
  retrylint sites [flags] [packages]     list each retry as retrylint understands it
  retrylint why [flags] FILE:LINE        say why a loop or a call is reported, or not
  retrylint baseline [flags] [packages]  print today's findings, for -baseline
  retrylint explain [rule]               say what a rule reports, and why
  retrylint policy init | check FILE     write a first retry policy, or check one
  retrylint cache dir | clean            print the cache's folder, or empty it
  retrylint lsp [flags]                  serve findings, fixes and hovers to an editor

Examples:
  retrylint -diff ./...                         see the fixes, and -fix to make them
  retrylint -new-from-rev origin/main ./...     fail only on what a branch brings
  retrylint -hotretry=false ./...               every rule but one
  retrylint -freshkey -unkeyedwrite ./...       these rules only
  go vet -vettool=$(command -v retrylint) ./... run under go vet

To silence a finding, write on its line, its retry or its function:
  //retrylint:ignore RULE reason

The exit code is 1 if there are errors, 2 if some of the code could not be
analyzed, and else 0. Warnings fail nothing, unless -fail-on says so.
`

// printHelp prints a command's description, its flags and the rules.
func (c *command) printHelp(description string, flags *flag.FlagSet) error {
	var out strings.Builder
	out.WriteString(description + "\nFlags:\n")
	flags.VisitAll(func(f *flag.Flag) {
		if value, usage := flag.UnquoteUsage(f); usage != "" {
			fmt.Fprintf(&out, "  -%s %s\t%s\n", f.Name, strings.ToUpper(value), usage)
		}
	})
	if description == checkHelp {
		out.WriteString("\n" + ruleList())
	}
	return c.printColumns(out.String())
}

func ruleList() string {
	var usual, strict strings.Builder
	for _, rule := range allRules() {
		list := &usual
		if rule.Strict {
			list = &strict
		}
		summary, _, _ := strings.Cut(rule.Analyzer.Doc, "\n")
		fmt.Fprintf(list, "  %s\t%s\n", rule.Name, summary)
	}
	return "Rules:\n" + usual.String() + "\nRules that -strict adds:\n" + strict.String()
}

func (c *command) printColumns(text string) error {
	columns := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, text); err != nil {
		return err
	}
	return columns.Flush()
}

// explain prints the page of each rule that is named, or else the list of rules.
func (c *command) explain(names []string) error {
	if len(names) == 0 || strings.HasPrefix(names[0], "-") {
		return c.printColumns("Usage: retrylint explain RULE\n\n" + ruleList())
	}
	docs := map[string]string{}
	for _, rule := range allRules() {
		docs[rule.Name] = rule.Analyzer.Doc
	}
	var pages []string
	for _, name := range names {
		doc, ok := docs[name]
		if !ok {
			return fmt.Errorf("unknown rule %q%s", name, cmp.Or(spelling.Hint(name, slices.Sorted(maps.Keys(docs))), "; retrylint explain lists the rules"))
		}
		pages = append(pages, name+": "+strings.TrimSpace(doc)+"\n")
	}
	_, err := io.WriteString(c.stdout, strings.Join(pages, "\n"))
	return err
}

// version returns the version that the go command stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// commit returns the commit that the binary was built from, or "" if the go command was not told.
func commit(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	// A build from the module cache has no repository, but its version may hold the commit.
	inVersion, _ := module.PseudoVersionRev(info.Main.Version)
	revision := cmp.Or(settings["vcs.revision"], inVersion)
	if settings["vcs.modified"] == "true" {
		revision += " with changes"
	}
	return revision
}

func (c *command) printVersion() error {
	from := ""
	if info, ok := debug.ReadBuildInfo(); ok && commit(info) != "" {
		from = ", commit " + commit(info)
	}
	_, err := fmt.Fprintf(c.stdout, "retrylint %s%s, built with %s\n", version(), from, runtime.Version())
	return err
}
