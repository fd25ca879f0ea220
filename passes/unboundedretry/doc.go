// Package unboundedretry defines the rule that reports retries that never give up.
package unboundedretry

import _ "embed"

//go:embed doc.md
var doc string
