// Golangci-lint is golangci-lint with retrylint's plugin, as "golangci-lint custom" builds it but without a git clone.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/retrylint/retrylint/analyzer/golangci"
)

func main() {
	// Without a version, golangci-lint keys its cache on the binary, and so notices a changed plugin.
	if err := commands.Execute(commands.BuildInfo{GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
