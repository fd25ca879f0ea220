// Package leakedresponse defines the rule that reports responses of failed attempts that are never closed.
package leakedresponse

import _ "embed"

//go:embed doc.md
var doc string
