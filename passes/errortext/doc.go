// Package errortext defines the rule that reports retry decisions that read an error's text.
package errortext

import _ "embed"

//go:embed doc.md
var doc string
