package suite

import (
	"crypto/sha256"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/settings/baseline"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/site"
)

// readBaseline returns, by package, the entries of the baseline that a configuration names. They become part of its digest.
func readBaseline(c *config.Config) (map[string][]baseline.Entry, error) {
	entries, err := baseline.Read(c.Baseline)
	hash := sha256.New()
	hash.Write(c.Digest)
	byPackage := map[string][]baseline.Entry{}
	for _, e := range entries {
		byPackage[e.Package] = append(byPackage[e.Package], e)
		hash.Write([]byte(e.String() + "\n"))
	}
	c.Digest = hash.Sum(nil)
	return byPackage, err
}

// applyBaseline drops the findings that the setup's baseline excuses.
func applyBaseline(pass *analysis.Pass, u *setup, files fileList, findings []Finding, sites []*site.Site) ([]Finding, error) {
	entries := u.excused[pass.Pkg.Path()]
	if len(entries) == 0 {
		return findings, nil
	}
	identities := make([]finding.Finding, len(findings))
	for i, f := range findings {
		file, in := files.at(f.Pos), pass.Fset.File(f.Pos)
		text, err := pass.ReadFile(in.Name())
		if err != nil {
			return nil, err
		}
		identities[i] = finding.Finding{Span: finding.Span{Start: pass.Fset.Position(f.Pos)}, Rule: f.Rule, Message: f.Message, Package: pass.Pkg.Path()}
		identities[i].Identify(file.File, text, f.Pos, sites)
	}
	// Which of two twins an entry goes to depends on their order, which must be the command's.
	left, _ := baseline.Apply(entries, finding.Sort(slices.Clone(identities)))
	var kept []Finding
	for i, f := range findings {
		if _, found := slices.BinarySearchFunc(left, identities[i], finding.Compare); found || f.Rule == Fault {
			kept = append(kept, f)
		}
	}
	return kept, nil
}
