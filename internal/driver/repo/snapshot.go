package repo

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// A Snapshot is a temporary copy of a commit or of the index, in which the go command can work.
//
// It lacks nothing that git leaves out on purpose: it has the work tree's ignored files, such as generated code,
// and links to what lies around the work tree, such as a go.work or the target of a replace.
type Snapshot struct {
	Root    string
	Missing []string // what could not be copied, and why

	origin string // the root of the work tree
	temp   string
	files  *os.Root
	once   sync.Once
	done   chan struct{}
}

// Commit returns a snapshot of a commit.
func (r *Repository) Commit(ctx context.Context, commit string) (*Snapshot, error) {
	entries, err := r.tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.snapshot(ctx, entries)
}

// Index returns a snapshot of what is being committed, or nil if that is just what the work tree holds.
func (r *Repository) Index(ctx context.Context) (*Snapshot, error) {
	r, err := r.staged()
	if err != nil {
		return nil, err
	}
	unstaged, err := r.records(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--directory")
	if err != nil || len(unstaged) == 0 {
		return nil, err
	}
	entries, err := r.index(ctx)
	if err != nil {
		return nil, err
	}
	return r.snapshot(ctx, entries)
}

func (r *Repository) snapshot(ctx context.Context, entries []entry) (*Snapshot, error) {
	temp, err := os.MkdirTemp("", "retrylint-")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{origin: r.Root, temp: Resolve(temp), done: make(chan struct{})}
	s.Root = s.mirror(r.Root)
	if err = os.MkdirAll(s.Root, 0o777); err == nil {
		s.linkSurroundings()
		s.files, err = os.OpenRoot(s.Root)
	}
	s.removeOnInterrupt()
	if err == nil {
		err = s.fill(ctx, r, ".", entries)
	}
	if err != nil {
		s.Remove()
		return nil, fmt.Errorf("cannot copy the files to a temporary folder: %w", err)
	}
	return s, nil
}

func (s *Snapshot) mirror(path string) string {
	return filepath.Join(s.temp, strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// Path returns the snapshot's counterpart of an absolute path of the work tree.
func (s *Snapshot) Path(path string) string { return s.mirror(Resolve(path)) }

// Original returns a path, or a message with paths in it, as it would read in the work tree.
func (s *Snapshot) Original(text string) string {
	return strings.ReplaceAll(text, s.temp, filepath.VolumeName(s.origin))
}

// linkSurroundings makes relative paths that leave the snapshot lead where they do from the work tree.
// A link that cannot be made matters only to code that needs it, and the go command then names it.
func (s *Snapshot) linkSurroundings() {
	for dir := s.origin; filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			_ = os.Symlink(path, s.mirror(path))
		}
	}
}

// Remove deletes the snapshot.
func (s *Snapshot) Remove() { s.remove(func() {}) }

// remove holds every other caller back until the snapshot is gone and then has run.
func (s *Snapshot) remove(then func()) {
	s.once.Do(func() {
		close(s.done)
		if s.files != nil {
			_ = s.files.Close() // which stops a copy that is under way
		}
		// A second try takes the file that was being written. What is left after that is the system's to clear.
		if os.RemoveAll(s.temp) != nil {
			_ = os.RemoveAll(s.temp)
		}
		then()
	})
}

// removeOnInterrupt makes a signal remove the snapshot, and then take its course.
func (s *Snapshot) removeOnInterrupt() {
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	go func() {
		select {
		case <-s.done:
			signal.Stop(signals)
		case sig := <-signals:
			s.remove(func() {
				signal.Stop(signals)
				if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) != nil {
					_ = self.Kill() // Windows delivers no other
				}
			})
		}
	}()
}
