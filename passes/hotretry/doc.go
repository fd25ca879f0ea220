// Package hotretry defines the rule that reports retries of a remote operation with no pause.
package hotretry

import _ "embed"

//go:embed doc.md
var doc string
