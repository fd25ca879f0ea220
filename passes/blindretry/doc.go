// Package blindretry defines the rule that reports retries that no error can stop.
package blindretry

import _ "embed"

//go:embed doc.md
var doc string
