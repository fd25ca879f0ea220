package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/repo"
)

// Write replaces the changed files, each at one stroke. It replaces none until
// the new content of all is on disk, and none if one has changed since it was read.
//
// An interrupt is held back meanwhile. Before the first file is replaced it
// cancels the writing, and after that it comes too late, so nothing is left half done.
func (p *Plan) Write() error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(interrupts)
	return p.write(interrupts)
}

func (p *Plan) write(interrupts <-chan os.Signal) error {
	changes, err := p.distinct()
	if err != nil {
		return err
	}
	var staged []string
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // it is gone already unless something failed, and that error matters more
		}
	}()
	for _, change := range changes {
		name, err := change.stage()
		if name != "" {
			staged = append(staged, name)
		}
		if err != nil {
			return fmt.Errorf("nothing was fixed: %w", err)
		}
	}
	if len(interrupts) > 0 {
		return errors.New("interrupted: nothing was fixed")
	}
	for i, change := range changes {
		if err := os.Rename(staged[i], repo.Resolve(change.Name)); err != nil {
			return fmt.Errorf("only %d of %d files were fixed: %w", i, len(changes), err)
		}
	}
	return nil
}

// distinct returns one change for each file, which the plans of several modules may reach by different paths.
func (p *Plan) distinct() (changes []Change, err error) {
	seen := map[string]Change{}
	for _, change := range p.Changes {
		first, again := seen[repo.Resolve(change.Name)]
		if again && !bytes.Equal(first.New, change.New) {
			return nil, fmt.Errorf("nothing was fixed: %s and %s are one file, and its modules need different fixes; fix them one at a time",
				first.Name, change.Name)
		}
		if !again {
			seen[repo.Resolve(change.Name)], changes = change, append(changes, change)
		}
	}
	return changes, nil
}

// stage writes the new content beside the file, under a name that the go command ignores.
func (c Change) stage() (name string, err error) {
	info, err := os.Stat(c.Name)
	if err != nil {
		return "", err
	}
	if info.Mode()&0o222 == 0 { // a rename would replace it all the same
		return "", fmt.Errorf("%s is read-only; make it writable, or see the fixes with -diff", c.Name)
	}
	current, err := os.ReadFile(c.Name)
	if err != nil {
		return "", err
	}
	if !bytes.Equal(current, c.Old) {
		return "", fmt.Errorf("%s changed while it was being analyzed", c.Name)
	}
	file, err := os.CreateTemp(filepath.Dir(repo.Resolve(c.Name)), ".retrylint-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.New)
	keepOwner(file, info)
	return file.Name(), errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}

// Diff writes the changes as a patch that git apply takes, with paths from root.
func (p *Plan) Diff(w io.Writer, root string) error {
	changes, err := p.distinct()
	if err != nil {
		return err
	}
	for _, change := range changes {
		path := repo.Path(root, change.Name)
		from, to := patchName("a/"+path), patchName("b/"+path)
		_, err := fmt.Fprintf(w, "diff --git %s %s\n%s", from, to, udiff.Unified(from, to, string(change.Old), string(change.New)))
		if err != nil {
			return err
		}
	}
	return nil
}

// patchName quotes a name whose end a reader of the patch could mistake.
func patchName(name string) string {
	if strings.ContainsAny(name, " \t\r\n\"\\") {
		return strconv.Quote(name)
	}
	return name
}
