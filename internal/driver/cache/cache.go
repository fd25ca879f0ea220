// Package cache keeps what one run has worked out for the next.
//
// The store is the go command's, as github.com/rogpeppe/go-internal offers it: entries are checked against
// their hashes, and any number of processes may share it. Whatever goes wrong with it is a miss.
package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	gocache "github.com/rogpeppe/go-internal/cache"
)

// Variable is the environment variable that names the cache's folder, or is "off".
const Variable = "RETRYLINT_CACHE"

// layout is the folder, within the cache's, that holds the entries. Nothing outside it is ever deleted.
const layout = "entries-v1"

// A Store is a cache on disk. A nil *Store is one that is turned off.
type Store struct {
	entries *gocache.Cache
	dir     string
	written atomic.Int64 // bytes, since it was last trimmed
}

// Dir returns the cache's folder, or "" if the cache is off.
func Dir() (string, error) {
	switch dir := os.Getenv(Variable); {
	case dir == "off":
		return "", nil
	case filepath.IsAbs(dir):
		return dir, nil
	case dir != "":
		return "", fmt.Errorf("%s must be an absolute path or off, not %q", Variable, dir)
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return "", nil // as for a user with no home
	}
	return filepath.Join(base, "retrylint"), nil
}

// Open returns the store in a folder, or nil if that is "" or cannot be used.
func Open(dir string) *Store {
	if dir == "" {
		return nil
	}
	dir = filepath.Join(dir, layout)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil
	}
	entries, err := gocache.Open(dir)
	if err != nil {
		return nil
	}
	return &Store{entries: entries, dir: dir}
}

// Get returns what was put under a key.
func (s *Store) Get(key Key) (data []byte, ok bool) {
	if s == nil || key == (Key{}) {
		return nil, false
	}
	data, _, err := s.entries.GetBytes(gocache.ActionID(key))
	return data, err == nil
}

// Put stores data under a key, if it can.
func (s *Store) Put(key Key, data []byte) {
	if s != nil && key != (Key{}) {
		s.written.Add(int64(len(data)) + 2*blockSize)
		_ = s.entries.PutBytes(gocache.ActionID(key), data) // the next run does the work again
	}
}

// Clean deletes every entry of the store in a folder.
func Clean(dir string) error { return os.RemoveAll(filepath.Join(dir, layout)) }
