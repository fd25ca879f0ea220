package cli

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/policy"
)

const policyHelp = `Usage: retrylint policy init
       retrylint policy check [-config FILE] FILE

init prints a sound policy for the five built-in error codes.

check prints each code's schedule, and what is wrong with the policy. It exits
0 if the policy is sound, 1 if it is not, and 2 if it cannot be read.
`

//go:embed policy.json
var firstPolicy string

func (c *command) policy(args []string) (int, error) {
	flags := flag.NewFlagSet("retrylint policy", flag.ContinueOnError)
	configFile := flags.String("config", "", "take a team's own dead letters from `file`, not from the nearest .retrylint.yml")
	switch words, err := c.words(flags, args, policyHelp); {
	case err != nil:
		return 0, err
	case len(words) == 1 && words[0] == "init":
		_, err := io.WriteString(c.stdout, firstPolicy)
		return exitClean, err
	case len(words) == 2 && words[0] == "check":
		return c.checkPolicy(words[1], *configFile)
	}
	return 0, errors.New("usage: retrylint policy init, or retrylint policy check [-config FILE] FILE")
}

func (c *command) checkPolicy(file, configFile string) (code int, err error) {
	if configFile == "" {
		if configFile, err = config.Find(filepath.Dir(file)); err != nil {
			return 0, err
		}
	}
	conf, err := config.Load(config.Source{File: configFile, Policy: file})
	if err != nil {
		return 0, err
	}
	out, problems := schedules(conf.Policy), conf.Policy.Review()
	if len(problems) > 0 && out.Len() > 0 {
		out.WriteString("\n")
	}
	for _, problem := range problems {
		severity := "warning: "
		if problem.Unsound {
			severity, code = "error: ", exitFindings
		}
		fmt.Fprintln(out, &document.Error{Name: file, Line: problem.Line, Cause: severity + problem.Message})
	}
	return code, c.printColumns(out.String())
}

func schedules(p *policy.Policy) *strings.Builder {
	var out strings.Builder
	for _, entry := range p.Entries {
		fmt.Fprintf(&out, "%s\t%s\n", entry.Code, entry.Schedule())
	}
	if p.Budget != nil {
		fmt.Fprintf(&out, "retry_budget\t%d in one session or request\n", *p.Budget)
	}
	return &out
}
