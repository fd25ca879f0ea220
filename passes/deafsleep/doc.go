// Package deafsleep defines the rule that reports pauses that ignore the context.
package deafsleep

import _ "embed"

//go:embed doc.md
var doc string
