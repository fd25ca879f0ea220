// Package losterror defines the rule that reports retries that give up without saying why.
package losterror

import _ "embed"

//go:embed doc.md
var doc string
