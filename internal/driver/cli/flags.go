package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/option"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/suite"
)

// A request is the code to analyze and how, as every analyzing command takes it.
type request struct {
	flags    *flag.FlagSet
	settings suite.Settings
	tags     string
	patterns []string
}

func newRequest(name string) *request {
	r := &request{flags: flag.NewFlagSet(name, flag.ContinueOnError), settings: suite.Settings{NoBaseline: true}}
	option.Define(r.flags, &r.settings)
	r.flags.StringVar(&r.tags, "tags", "", "build `tags` to satisfy, comma-separated")
	for _, rule := range allRules() {
		r.flags.Bool(rule.Name, false, "")
	}
	return r
}

func allRules() []suite.Rule {
	return suite.New(func() suite.Settings { return suite.Settings{} }).Rules
}

// errHelped ends a command that was asked for its help, and has printed it.
var errHelped = errors.New("help was printed")

// words parses flags that stand before or after the other arguments, and returns those. For -help it prints the given text and the flags.
func (c *command) words(flags *flag.FlagSet, args []string, help string) (words []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			return nil, cmp.Or(c.printHelp(help, flags), errHelped)
		case err != nil:
			return nil, fmt.Errorf("%w%s", err, flagHint(flags, err))
		case flags.NArg() == 0:
			return words, nil
		}
		words, args = append(words, flags.Arg(0)), flags.Args()[1:]
	}
}

// flagHint ends the message of a flag that cannot be parsed. Package flag names an unknown one in its text only.
func flagHint(flags *flag.FlagSet, err error) string {
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	if unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok && spelling.Nearest(unknown, names) != "" {
		return "; did you mean -" + spelling.Nearest(unknown, names) + "?"
	}
	return "; " + flags.Name() + " -help lists the flags"
}

// parse fills in a request from the arguments.
func (c *command) parse(r *request, args []string, help string) (err error) {
	if r.patterns, err = c.words(r.flags, args, help); err != nil {
		return err
	}
	r.settings.Rules = option.Rules(r.flags, allRules())
	for _, path := range []*string{&r.settings.Config, &r.settings.Policy} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(c.dir, *path)
		}
	}
	return nil
}

// A formatFlags is -format with its shorthand, -json.
type formatFlags struct {
	name string
	json bool
}

func (f *formatFlags) define(flags *flag.FlagSet, names string) {
	flags.StringVar(&f.name, "format", "", "print in this `format`: "+names)
	flags.BoolVar(&f.json, "json", false, "the same as -format json")
}

func chooseFormat[F any](f formatFlags, formats map[string]F) (format F, err error) {
	name := f.name
	switch {
	case f.json && name != "" && name != "json":
		return format, fmt.Errorf("-json contradicts -format %s", name)
	case f.json:
		name = "json"
	case name == "":
		name = "text"
	}
	format, ok := formats[name]
	if !ok {
		return format, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return format, nil
}
