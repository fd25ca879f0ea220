package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// A Base is the commit at which the checked-out branch left another.
type Base struct {
	root, commit string
}

// MergeBase returns the base of HEAD and a revision. Its errors say how to cure them.
func MergeBase(ctx context.Context, dir, revision string) (*Base, error) {
	root, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("-new-from-rev needs a git repository: %w", err)
	}
	b := &Base{root: Resolve(strings.TrimSuffix(root, "\n"))}
	commit, err := git(ctx, dir, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	problem := fmt.Sprintf("git does not know the revision %q", revision)
	cure := "check its spelling, or fetch it: git fetch origin BRANCH:refs/remotes/origin/BRANCH"
	if err == nil {
		commit, err = git(ctx, dir, "", "merge-base", strings.TrimSpace(commit), "HEAD")
		problem, cure = fmt.Sprintf("HEAD and %q have no commit in common", revision), "name the branch that this one started from"
	}
	if err != nil {
		if _, err := git(ctx, dir, "", "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
			return nil, errors.New("the branch has no commit yet, so every finding is new; run without -new-from-rev")
		}
		if shallow, _ := git(ctx, dir, "", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
			cure = "this clone is shallow, so fetch the history: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*' " +
				"(GitHub Actions: fetch-depth: 0; GitLab CI: GIT_DEPTH: 0)"
		}
		return nil, errors.New(problem + "; " + cure)
	}
	b.commit = strings.TrimSpace(commit)
	return b, nil
}

// oldFiles returns, by path, the content at the base of each Go file that differs from it. That of a new file is empty.
func (b *Base) oldFiles(ctx context.Context) (map[string]string, error) {
	untracked, err := git(ctx, b.root, "", "ls-files", "-z", "--others", "--exclude-standard", "--", "*.go")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, path := range records(untracked) {
		files[path] = ""
	}

	// Each change is two records: ":mode mode old-object new-object status", and the path.
	raw, err := git(ctx, b.root, "", "diff-index", "-z", "--no-renames", b.commit, "--", "*.go")
	if err != nil {
		return nil, err
	}
	var paths, objects []string
	for changes := records(raw); len(changes) >= 2; changes = changes[2:] {
		files[changes[1]] = ""
		if fields := strings.Fields(changes[0]); len(fields) == 5 && fields[0] != ":000000" && fields[0] != ":160000" {
			paths, objects = append(paths, changes[1]), append(objects, fields[2]+"\n")
		}
	}
	blobs, err := git(ctx, b.root, strings.Join(objects, ""), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		header, rest, _ := strings.Cut(blobs, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s at %s: %s", path, b.commit, header)
		}
		files[path], blobs = rest[:size], rest[size+1:]
	}
	return files, nil
}

func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func git(ctx context.Context, dir, input string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stdin = dir, strings.NewReader(input)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}
