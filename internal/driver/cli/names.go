package cli

import (
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/suite"
)

// unmatched warns of the configured names that the program shows to be wrong.
func unmatched(program *load.Program, configs []*config.Config) (warnings []load.Problem) {
	var names []config.Name
	for _, c := range configs {
		names = append(names, c.Names...)
	}
	declarations := program.Declarations()
	view := suite.View{Packages: declarations.Packages(), Declares: declarations.Has, Absent: program.Scope().Lacks}
	for _, message := range view.Unmatched(names) {
		warnings = append(warnings, load.Problem{Warning: true, Message: message})
	}
	return warnings
}
