// Package toolerror defines the rule that reports tool failures that a model cannot act on.
package toolerror

import _ "embed"

//go:embed doc.md
var doc string
