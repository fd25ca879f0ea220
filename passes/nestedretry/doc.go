// Package nestedretry defines the rule that reports retries inside retries.
package nestedretry

import _ "embed"

//go:embed doc.md
var doc string
