// Package dirtyretry defines the rule that reports an attempt that starts from what a failed one left behind.
package dirtyretry

import _ "embed"

//go:embed doc.md
var doc string
