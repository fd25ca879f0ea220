// Package onlytests has no code but its tests.
package onlytests
