// Package sharedkey defines the rule that reports different operations that share one idempotency key.
package sharedkey

import _ "embed"

//go:embed doc.md
var doc string
