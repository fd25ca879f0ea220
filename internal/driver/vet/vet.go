// Package vet speaks the protocol of go vet -vettool, and makes up for what its cache would lose.
package vet

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/option"
	"github.com/retrylint/retrylint/internal/suite"
)

// Invoked reports whether the arguments come from the go command.
func Invoked(args []string) bool {
	return slices.Equal(args, []string{"-V=full"}) || slices.Equal(args, []string{"-flags"}) || hasUnit(args)
}

func hasUnit(args []string) bool {
	return len(args) > 0 && filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// Main answers the go command, and exits.
func Main() {
	var settings suite.Settings
	s := suite.New(func() suite.Settings { return settings })
	if os.Args[1] == "-V=full" {
		exitOn(printVersion(s))
		os.Exit(0)
	}

	var warnings warner
	option.Define(flag.CommandLine, &settings)
	if last := len(os.Args) - 1; hasUnit(os.Args) {
		// The driver has no hook between parsing the flags and reading the unit, so a last flag serves as one.
		flag.Func("unit", "", func(name string) error {
			settings.Rules = option.Rules(flag.CommandLine, s.Rules)
			factsOnly, err := prepare(name, s, &settings, &warnings)
			if exitOn(err); factsOnly {
				// The driver would run the rules and check their fixes, only to drop what they report.
				s.Judge.Run = func(*analysis.Pass) (any, error) { return []suite.Finding{}, nil }
			}
			if slices.Contains(slices.Collect(maps.Values(settings.Rules)), true) {
				// The driver then runs only the analyzers that are named.
				return errors.Join(flag.Set(suite.Fault, "true"), flag.Set(suite.Skipped, "true"))
			}
			return nil
		})
		os.Args = slices.Insert(os.Args, last, "-unit="+os.Args[last])
	}
	// go vet does not print the name of the rule.
	analyzers := suite.Reword(s.Analyzers(), func(name string, d *analysis.Diagnostic) { d.Message = name + ": " + suite.Caption(d) })
	unitchecker.Main(warnings.divert(analyzers)...)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "retrylint:", err)
		os.Exit(1)
	}
}

// printVersion prints the line that the go command puts in its cache keys. It is
// asked for on every run, and so is the place to find fault with the configuration.
//
// The directories of the user's modules are part of it, because a package is read whole in its own module
// and not in another, and because with -trimpath two checkouts would share their findings' paths.
func printVersion(s *suite.Suite) error {
	dir, dirErr := os.Getwd()
	name, nameErr := os.Executable()
	if err := errors.Join(dirErr, nameErr); err != nil {
		return err
	}
	modules := load.OwnModules(dir)
	settings, err := s.Fingerprint(modules...)
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	_, err = fmt.Printf("retrylint version devel buildID=%x\n", sha256.Sum256(append(binary, settings+strings.Join(modules, "\x00")...)))
	return err
}
