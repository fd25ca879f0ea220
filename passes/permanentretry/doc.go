// Package permanentretry defines the rule that reports retries of permanent and business errors.
package permanentretry

import _ "embed"

//go:embed doc.md
var doc string
