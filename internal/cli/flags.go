package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/option"
	"github.com/retrylint/retrylint/internal/suite"
)

// A request is the code to analyze and how, as every analyzing command takes it.
type request struct {
	flags    *flag.FlagSet
	settings suite.Settings
	tags     string
	patterns []string
}

func newRequest() *request {
	r := &request{flags: flag.NewFlagSet("retrylint", flag.ContinueOnError)}
	r.flags.SetOutput(io.Discard)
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

// parse takes flags both before and after the packages. For -help it prints the given text and the flags.
func (c *command) parse(r *request, args []string, help string) error {
	for {
		err := r.flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			return errors.Join(err, c.printHelp(help, r.flags))
		}
		if err != nil {
			return fmt.Errorf("%w; retrylint -help lists the flags", err)
		}
		if r.flags.NArg() == 0 {
			break
		}
		r.patterns, args = append(r.patterns, r.flags.Arg(0)), r.flags.Args()[1:]
	}
	if len(r.patterns) == 0 {
		r.patterns = []string{"./..."}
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
