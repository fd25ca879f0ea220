package lint

import (
	"cmp"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

// Reword makes an analyzer pass each diagnostic through change, to suit a driver.
func Reword(a *analysis.Analyzer, change func(*analysis.Diagnostic)) {
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		own := *pass
		own.Report = func(d analysis.Diagnostic) {
			change(&d)
			pass.Report(d)
		}
		return run(&own)
	}
}

// FaultMessage tells the user that the model failed on some of a package's code.
func FaultMessage(importPath string, fault site.Fault) string {
	return fmt.Sprintf("%s was not analyzed because of a bug in retrylint: %s", cmp.Or(fault.Func, importPath), fault.Cause)
}
