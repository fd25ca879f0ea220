// Package weakbackoff defines the rule that reports pauses that are constant, lack jitter or grow without a cap.
package weakbackoff

import _ "embed"

//go:embed doc.md
var doc string
