// Retrylint finds retries that charge a customer twice, hammer a dead service or never end, and fixes them.
//
// Usage:
//
//	retrylint [flags] [packages]
//	go vet -vettool=$(command -v retrylint) [packages]
//
// Run "retrylint -help" for the flags and the other commands.
package main

import (
	"context"
	"os"

	"github.com/retrylint/retrylint/internal/driver/cli"
	"github.com/retrylint/retrylint/internal/driver/vet"
)

func main() {
	if vet.Invoked(os.Args[1:]) {
		tuneCollector(onePackage)
		vet.Main()
	}
	tuneCollector(wholeProgram)
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}
