// Package retrypolicy defines the rule that reports retries that break the team's retry policy.
package retrypolicy

import _ "embed"

//go:embed doc.md
var doc string
