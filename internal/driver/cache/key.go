package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"io"
	"os"
	"sync"
)

// A Key stands for everything that an entry depends on. Under the zero Key nothing is stored or found.
type Key [sha256.Size]byte

// A Hash builds a key from parts. No two lists of parts give the same key.
type Hash struct {
	sum     hash.Hash
	spoiled bool
}

// NewHash starts the key of an entry of some kind.
func NewHash(kind string) *Hash { return (&Hash{sum: sha256.New()}).Strings(kind) }

// Bytes adds one part.
func (h *Hash) Bytes(part []byte) *Hash {
	h.sum.Write(binary.AppendUvarint(nil, uint64(len(part))))
	h.sum.Write(part)
	return h
}

// Strings adds a part for each string.
func (h *Hash) Strings(parts ...string) *Hash {
	for _, part := range parts {
		h.Bytes([]byte(part))
	}
	return h
}

// Key adds another key. What depends on the zero Key has the zero Key.
func (h *Hash) Key(key Key) *Hash {
	h.spoiled = h.spoiled || key == Key{}
	return h.Bytes(key[:])
}

// Sum returns the key.
func (h *Hash) Sum() (key Key) {
	if !h.spoiled {
		h.sum.Sum(key[:0])
	}
	return key
}

// Build returns the key of the running program's code, or the zero Key if that cannot be read.
var Build = sync.OnceValue(func() (key Key) {
	// On Linux this is the code that runs even if its file has been replaced since.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		name, _ := os.Executable()
		if file, err = os.Open(name); err != nil {
			return Key{}
		}
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return Key{}
	}
	return Key(sum.Sum(nil))
})
