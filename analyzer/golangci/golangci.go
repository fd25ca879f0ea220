// Package golangci registers retrylint as a module plugin of golangci-lint.
//
// Import it for that effect, as .custom-gcl.yml does. The plugin's settings are
// those of .retrylint.yml; with none, each package's file is used.
package golangci

import (
	"fmt"
	"os"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/suite"
)

func init() {
	register.Plugin("retrylint", func(raw any) (register.LinterPlugin, error) {
		inline, ok := raw.(map[string]any)
		if raw != nil && !ok {
			return nil, fmt.Errorf("retrylint: the settings must be a mapping, not %v", raw)
		}
		// golangci-lint makes all the edits of a fix in the finding's file.
		return plugin{suite.Settings{Inline: inline, OneFile: true}}, nil
	})
}

type plugin struct{ settings suite.Settings }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s := suite.New(func() suite.Settings { return p.settings })
	fingerprint, err := s.Fingerprint(load.OwnModules(dir)...)
	if err != nil {
		return nil, err
	}
	// golangci-lint keys its cache on the names of the analyzers that it is given, and not on the files that they read.
	s.Model.Name += fingerprint

	// golangci-lint would make an issue of each step of a trace.
	analyzers := suite.Reword(s.Analyzers(), func(_ string, d *analysis.Diagnostic) {
		d.Message, d.Related = suite.Caption(d), nil
	})
	return append(analyzers, s.Model), nil
}
