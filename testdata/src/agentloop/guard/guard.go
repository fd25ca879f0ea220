// Package guard watches the tools that a model calls, knowing none of its types.
package guard

import (
	"crypto/sha256"
	"encoding/json"
)

type Watch struct{ counts map[[32]byte]int }

func (w *Watch) Allows(tool string, input any) bool {
	encoded, _ := json.Marshal(input)
	hash := sha256.New()
	hash.Write([]byte(tool))
	hash.Write(encoded)
	key := [32]byte(hash.Sum(nil))
	w.counts[key]++
	return w.counts[key] < 3
}
