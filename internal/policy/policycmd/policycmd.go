// Package policycmd is the command "retrylint policy".
package policycmd

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/policy"
)

const usage = `usage: retrylint policy init
       retrylint policy check [-config FILE] FILE

init prints a sound policy for the five built-in error codes.

check prints each code's schedule, and what is wrong with the policy. It exits
0 if the policy is sound, 1 if it is not, and 2 if it cannot be read. A team's
own dead letters come from -config, or from the nearest .retrylint.yml.
`

// The exit codes.
const (
	sound = iota
	unsound
	failed
)

//go:embed init.json
var initial string

// Run runs the command with the arguments that follow "policy", and returns its exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	output, code, err := dispatch(args)
	if errors.Is(err, flag.ErrHelp) {
		output, code, err = usage, sound, nil
	}
	if err == nil {
		_, err = io.WriteString(stdout, output)
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "retrylint:", err)
		return failed
	}
	return code
}

func dispatch(args []string) (output string, code int, err error) {
	flags := flag.NewFlagSet("policy", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	configFile := flags.String("config", "", "")
	var words []string
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return "", failed, err
		}
		if args = flags.Args(); len(args) > 0 {
			words, args = append(words, args[0]), args[1:]
		}
	}
	switch {
	case len(words) == 1 && words[0] == "init":
		return initial, sound, nil
	case len(words) == 2 && words[0] == "check":
		return check(words[1], *configFile)
	}
	return "", failed, errors.New("policy takes init, or check and one file\n\n" + strings.TrimSpace(usage))
}

func check(file, configFile string) (output string, code int, err error) {
	if configFile == "" {
		if configFile, err = config.Find(filepath.Dir(file)); err != nil {
			return "", failed, err
		}
	}
	conf, err := config.Load(config.Source{File: configFile, Policy: file})
	if err != nil {
		return "", failed, err
	}
	var out strings.Builder
	writeSchedules(&out, conf.Policy)
	problems := conf.Policy.Review()
	if len(problems) > 0 && out.Len() > 0 {
		out.WriteString("\n")
	}
	for _, problem := range problems {
		place, severity := file, "warning"
		if problem.Line > 0 {
			place = fmt.Sprintf("%s:%d", file, problem.Line)
		}
		if problem.Unsound {
			severity, code = "error", unsound
		}
		fmt.Fprintf(&out, "%s: %s: %s\n", place, severity, problem.Message)
	}
	return out.String(), code, nil
}

func writeSchedules(out *strings.Builder, p *policy.Policy) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, entry := range p.Entries {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", entry.Code, entry.Schedule())
	}
	if p.Budget != nil {
		_, _ = fmt.Fprintf(table, "retry_budget\t%d in one session or request\n", *p.Budget)
	}
	_ = table.Flush()
}
