// Package spentbody defines the rule that reports attempts that send a body that is already consumed.
package spentbody

import _ "embed"

//go:embed doc.md
var doc string
