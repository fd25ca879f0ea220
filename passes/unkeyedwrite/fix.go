package unkeyedwrite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/keyfix"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, writes []*site.Write) []analysis.SuggestedFix {
	return keyfix.Add(pass, pkg, s, writes)
}
