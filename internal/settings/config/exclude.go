package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/retrylint/retrylint/internal/settings/document"
)

// An exclusion is a glob, with the folder that it is relative to.
type exclusion struct{ dir, glob string }

// exclusions turns patterns as .gitignore has them into globs for whole relative paths.
func exclusions(doc *document.Document, patterns []string) ([]string, error) {
	var globs []string
	for i, pattern := range patterns {
		glob := strings.TrimSuffix(strings.TrimSuffix(slashes(pattern), "..."), "/")
		switch {
		case strings.HasPrefix(glob, "!"):
			return nil, doc.Errorf(&patterns[i], "the pattern %.80q starts with !, and exclude has no exceptions", pattern)
		case strings.HasPrefix(glob, "^") || strings.HasSuffix(glob, "$") || strings.Contains(pattern, `\.go`):
			return nil, doc.Errorf(&patterns[i], `the pattern %.80q is a regular expression; write a glob, such as "*_mock.go"`, pattern)
		case glob == "" || !doublestar.ValidatePattern(glob):
			return nil, doc.Errorf(&patterns[i], "the pattern %.80q is not a valid glob", pattern)
		case !strings.Contains(glob, "/") && !strings.HasSuffix(pattern, "..."):
			glob = "**/" + glob
		}
		globs = append(globs, path.Join(strings.TrimPrefix(glob, "/"), "**"))
	}
	return globs, nil
}

// Excludes reports whether findings in the file are left out.
func (c *Config) Excludes(filename string) bool {
	return slices.ContainsFunc(c.exclude, func(e exclusion) bool {
		relative, err := filepath.Rel(e.dir, filename)
		if !filepath.IsLocal(relative) && strings.HasPrefix(e.glob, "**/") {
			// From a configuration that lies elsewhere, the path passes the folders that hold the whole checkout.
			relative, err = filepath.Rel(outermostModule(filepath.Dir(filename)), filename)
		}
		return err == nil && doublestar.MatchUnvalidated(e.glob, filepath.ToSlash(relative))
	})
}
