// Package retryafter defines the rule that reports retries of HTTP 429 that ignore Retry-After.
package retryafter

import _ "embed"

//go:embed doc.md
var doc string
