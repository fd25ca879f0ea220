package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a git work tree. It is only ever read.
type Repository struct {
	Root string
	env  []string
}

// These are the variables that git hands to hooks. They describe the command that runs the hook, and would
// mislead one that runs in another folder, or in a submodule.
var (
	placeVariables  = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"}
	objectVariables = []string{"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}
	otherVariables  = []string{
		"GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	}
)

// Open returns the repository that dir is in.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := &Repository{Root: dir, env: environment(placeVariables, otherVariables)}
	root, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil && os.Getenv("GIT_DIR") != "" {
		// The work tree has no .git, and only the variables lead to its repository.
		told := &Repository{Root: dir, env: environment(otherVariables)}
		var gitDir string
		if gitDir, err = told.line(ctx, "rev-parse", "--absolute-git-dir"); err == nil {
			root, err = told.line(ctx, "rev-parse", "--show-toplevel")
			r.env = append(r.env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
		}
	}
	if err != nil {
		return nil, err
	}
	r.Root = Resolve(root)
	return r, nil
}

// environment returns that of the process without the named variables.
func environment(without ...[]string) []string {
	names := slices.Concat(without...)
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
	return append(env, "GIT_OPTIONAL_LOCKS=0")
}

// Born reports whether the checked-out branch has a commit.
func (r *Repository) Born(ctx context.Context) bool {
	_, err := r.commit(ctx, "HEAD")
	return err == nil
}

// Bases returns the commits whose findings are not new: the merge base of HEAD and a revision. During a merge,
// that is the base which the merge commit will have; and if the revision is HEAD, it is each of the parents.
// Its errors say how to cure them.
func (r *Repository) Bases(ctx context.Context, revision string) ([]string, error) {
	head, err := r.commit(ctx, "HEAD")
	if err != nil {
		return nil, errors.New("the branch has no commit yet, so every finding is new; run without -new-from-rev")
	}
	other, err := r.commit(ctx, revision)
	if err != nil {
		return nil, r.curable(ctx, fmt.Sprintf("git does not know the revision %q", revision),
			"check its spelling, or fetch it: git fetch origin BRANCH:refs/remotes/origin/BRANCH")
	}
	parents := append([]string{head}, r.merging(ctx)...)
	if revision == "HEAD" {
		return parents, nil
	}
	base, err := r.line(ctx, append([]string{"merge-base", other}, parents...)...)
	if err != nil {
		return nil, r.curable(ctx, fmt.Sprintf("HEAD and %q have no commit in common", revision),
			"name the branch that this one started from")
	}
	return []string{base}, nil
}

func (r *Repository) curable(ctx context.Context, problem, cure string) error {
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		cure = "this clone is shallow, so fetch the history: " +
			"git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*' " +
			"(GitHub Actions: fetch-depth: 0; GitLab CI: GIT_DEPTH: 0)"
	}
	return errors.New(problem + "; " + cure)
}

// merging returns the commits that a merge in progress brings in.
func (r *Repository) merging(ctx context.Context) []string {
	// rev-parse would give only the first of several.
	text, _ := os.ReadFile(r.gitPath(ctx, "MERGE_HEAD"))
	commits := strings.Fields(string(text))
	// The hook of a merge without conflicts runs before that file is written, and is told in its environment.
	for _, variable := range r.env {
		name, _, _ := strings.Cut(variable, "=")
		if commit, ok := strings.CutPrefix(name, "GITHEAD_"); ok && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// submodule returns the repository of the submodule at a path, if it has the commit. One that has since been
// moved or removed is still kept in the superproject, under the path at which it was added.
func (r *Repository) submodule(ctx context.Context, path, commit string) (*Repository, bool) {
	for _, gitDir := range []string{filepath.Join(r.Root, path, ".git"), r.gitPath(ctx, "modules/"+path)} {
		sub := &Repository{Root: filepath.Join(r.Root, path)}
		if !exists(sub.Root) {
			sub.Root = gitDir
		}
		sub.env = append(environment(placeVariables, objectVariables, otherVariables), "GIT_DIR="+gitDir, "GIT_WORK_TREE="+sub.Root)
		if _, err := sub.commit(ctx, commit); err == nil {
			return sub, true
		}
	}
	return nil, false
}

// staged returns r as the commit that is being made sees it: "git commit -a" and "git commit FILE" stage in
// an index of their own.
func (r *Repository) staged() (*Repository, error) {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return r, nil
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.Root, index) // hooks start there
	}
	if _, err := os.Stat(index); err != nil {
		return nil, fmt.Errorf("GIT_INDEX_FILE: %w", err) // git would take it for an empty one
	}
	return &Repository{Root: r.Root, env: append(slices.Clip(r.env), "GIT_INDEX_FILE="+index)}, nil
}

func (r *Repository) commit(ctx context.Context, revision string) (string, error) {
	return r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// gitPath returns where git keeps one of its own files.
func (r *Repository) gitPath(ctx context.Context, name string) string {
	path, _ := r.line(ctx, "rev-parse", "--git-path", name)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Root, path)
}

// line runs a command that prints one line.
func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := output(r.command(ctx, args...))
	return strings.TrimSuffix(out, "\n"), err
}

// records runs a command that is given -z.
func (r *Repository) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := output(r.command(ctx, args...))
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env = r.Root, r.env
	return command
}

func output(command *exec.Cmd) (string, error) {
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", command.Args[1], bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
