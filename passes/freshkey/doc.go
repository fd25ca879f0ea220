// Package freshkey defines the rule that reports idempotency keys that change from one attempt to the next.
package freshkey

import _ "embed"

//go:embed doc.md
var doc string
