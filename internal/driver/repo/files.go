package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// An entry is a file of a commit or of the index.
type entry struct{ mode, object, path string }

const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// maxAsset is the size over which a file that is not source is copied as an empty one. Only go:embed can need
// it, and only to exist.
const maxAsset = 1 << 20

func needsContent(name string, size int64) bool { return size <= maxAsset || isSource(name) }

func isSource(name string) bool {
	return path.Ext(name) == ".go" || path.Ext(name) == ".sum" || path.Base(name) == "go.mod" || path.Base(name) == "modules.txt"
}

func (r *Repository) tree(ctx context.Context, commit string) (entries []entry, err error) {
	records, err := r.records(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 3 { // mode, type, object
			entries = append(entries, entry{fields[0], fields[2], name})
		}
	}
	return entries, err
}

func (r *Repository) index(ctx context.Context) (entries []entry, err error) {
	// The index has an entry for a file of "git add --intent-to-add", but the commit will not.
	intended, err := r.records(ctx, "diff-files", "-z", "--name-only", "--ita-invisible-in-index", "--diff-filter=A")
	if err != nil {
		return nil, err
	}
	skip := map[string]bool{}
	for _, name := range intended {
		skip[name] = true
	}
	records, err := r.records(ctx, "ls-files", "-z", "--stage")
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, object, stage
		if len(fields) != 3 || fields[2] != "0" {
			return nil, fmt.Errorf("%s has a merge conflict; resolve it, and stage the file", name)
		}
		if !skip[name] {
			entries = append(entries, entry{fields[0], fields[1], name})
		}
	}
	return entries, err
}

// fill copies a repository's entries, and then its ignored files, to a folder of the snapshot.
func (s *Snapshot) fill(ctx context.Context, r *Repository, dir string, entries []entry) error {
	// The search for a configuration ends at a .git.
	if err := s.files.MkdirAll(path.Join(dir, ".git"), 0o777); err != nil {
		return err
	}
	var files []entry
	for _, e := range entries {
		if e.mode != submoduleMode {
			files = append(files, e)
		} else if err := s.fillSubmodule(ctx, r, dir, e); err != nil {
			return err
		}
	}
	err := r.read(ctx, files, func(e entry, content []byte) error {
		if e.mode == linkMode {
			s.link(path.Join(dir, e.path), string(content))
			return nil
		}
		return s.write(path.Join(dir, e.path), content)
	})
	if err != nil || r.Root != filepath.Join(s.origin, dir) {
		return err
	}
	return s.fillIgnored(ctx, r, dir)
}

func (s *Snapshot) fillSubmodule(ctx context.Context, r *Repository, dir string, e entry) error {
	dir = path.Join(dir, e.path)
	sub, ok := r.submodule(ctx, e.path, e.object)
	if !ok {
		if exists(filepath.Join(r.Root, e.path, ".git")) {
			s.Missing = append(s.Missing, fmt.Sprintf("the submodule %s lacks commit %.12s; fetch its history", dir, e.object))
		}
		return nil
	}
	entries, err := sub.tree(ctx, e.object)
	if err != nil {
		return err
	}
	return s.fill(ctx, sub, dir, entries)
}

// fillIgnored links folders, which may be huge, and copies files, since the go command may write to a go.work.sum.
func (s *Snapshot) fillIgnored(ctx context.Context, r *Repository, dir string) error {
	ignored, err := r.records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	for _, name := range ignored {
		from, to := filepath.Join(r.Root, name), path.Join(dir, name)
		info, err := os.Stat(from)
		switch {
		case err != nil || exists(filepath.Join(s.Root, to)):
		case info.IsDir():
			s.link(to, from)
		case info.Mode().IsRegular() && needsContent(name, info.Size()):
			if content, err := os.ReadFile(from); err == nil {
				_ = s.write(to, content) // the commit may have a file where its folder would be
			}
		}
	}
	return nil
}

func (s *Snapshot) write(name string, content []byte) error {
	err := s.files.WriteFile(name, content, 0o666)
	if errors.Is(err, os.ErrNotExist) {
		err = errors.Join(s.files.MkdirAll(path.Dir(name), 0o777), s.files.WriteFile(name, content, 0o666))
	}
	return err
}

// link does without a link that the system refuses, as git does on Windows.
func (s *Snapshot) link(name, target string) {
	_ = s.files.MkdirAll(path.Dir(name), 0o777)
	_ = s.files.Symlink(target, name)
}

// read hands over the content of each file, or none for a large asset.
func (r *Repository) read(ctx context.Context, files []entry, use func(entry, []byte) error) error {
	command := r.command(ctx, "cat-file", "--batch-check=%(objectsize)")
	command.Stdin = objectsOf(files)
	out, err := output(command)
	if err != nil {
		return err
	}
	var needed []entry
	for i, line := range strings.SplitN(out, "\n", len(files)) {
		size, missing := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
		switch {
		case missing == nil && needsContent(files[i].path, size):
			needed = append(needed, files[i])
		case isSource(files[i].path):
			return fmt.Errorf("git lacks the content of %s", files[i].path)
		default:
			if err := use(files[i], nil); err != nil {
				return err
			}
		}
	}
	return r.stream(ctx, needed, use)
}

func (r *Repository) stream(ctx context.Context, files []entry, use func(entry, []byte) error) error {
	ctx, stop := context.WithCancel(ctx)
	command := r.command(ctx, "cat-file", "--buffer", "--batch=%(objectsize)")
	command.Stdin = objectsOf(files)
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	defer func() {
		stop()
		_ = command.Wait() // a failure has cut its output short
	}()
	if err != nil {
		return err
	}
	out := bufio.NewReader(pipe)
	for _, file := range files {
		var size int
		if _, err := fmt.Fscanln(out, &size); err != nil {
			return fmt.Errorf("git cannot read %s: %w", file.path, err)
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(out, content); err != nil {
			return fmt.Errorf("git cannot read %s: %w", file.path, err)
		}
		if err := use(file, content[:size]); err != nil {
			return err
		}
	}
	return nil
}

func objectsOf(files []entry) io.Reader {
	var list strings.Builder
	for _, file := range files {
		list.WriteString(file.object + "\n")
	}
	return strings.NewReader(list.String())
}
