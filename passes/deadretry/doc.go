// Package deadretry defines the rule that reports code that is written to retry and never does.
package deadretry

import _ "embed"

//go:embed doc.md
var doc string
