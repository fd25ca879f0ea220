// Package agentloop defines the rule that reports agent loops that a stuck model can keep going.
package agentloop

import _ "embed"

//go:embed doc.md
var doc string
