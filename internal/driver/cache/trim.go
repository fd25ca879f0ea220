package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	maxSize   = 1 << 30
	blockSize = 4 << 10 // the least that a file takes

	// The size is checked after a run that has written much, or else at most once an hour.
	sizeWritten  = 8 << 20
	sizeInterval = time.Hour
)

// Trim deletes the entries that have not been used for five days, and the oldest beyond 1 GiB.
// It is cheap when there is nothing to do.
func (s *Store) Trim() {
	if s == nil {
		return
	}
	_ = s.entries.Trim() // a cache that cannot be changed does not grow either
	written, stamp := s.written.Swap(0), filepath.Join(s.dir, "size.txt")
	info, err := os.Stat(stamp)
	overdue := err != nil || time.Since(info.ModTime()) > sizeInterval
	if (written >= sizeWritten || written > 0 && overdue) && os.WriteFile(stamp, []byte("checked\n"), 0o666) == nil {
		s.shrink(maxSize)
	}
}

// shrink deletes the entries that were used longest ago, until the rest fit in the limit.
func (s *Store) shrink(limit int64) {
	type file struct {
		name string
		fs.FileInfo
	}
	var files []file
	names, _ := fs.Glob(os.DirFS(s.dir), "??/*-[ad]")
	for _, name := range names {
		name = filepath.Join(s.dir, name)
		if info, err := os.Lstat(name); err == nil {
			files = append(files, file{name, info})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files {
		if limit -= max(f.Size(), blockSize); limit < 0 {
			_ = os.Remove(f.name) // another run may have been first
		}
	}
}
