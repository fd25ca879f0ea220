// Package unkeyedwrite defines the rule that reports writes that are retried without an idempotency key.
package unkeyedwrite

import _ "embed"

//go:embed doc.md
var doc string
