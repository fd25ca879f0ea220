package rule

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// A Check says which sites a rule reports, in a form that also gives the reason for leaving each of the others.
type Check struct {
	Kinds []site.Kind // those that the rule applies to
	// Handlers makes it a check of the sites of the form Redelivery, which no other check sees.
	Handlers bool

	Flawed func(*site.Site) bool
	Sound  func(*site.Site) string // says why a site is not flawed
	Excuse Exemption               // if set, gives the guess but for which a site may be flawed

	// StrictOnly holds the flawed sites that only the strict profile reports.
	StrictOnly []Exemption
}

// An Exemption returns the reason for leaving a flawed site alone, if it applies.
type Exemption func(*site.Site) site.Reason

// Live lists the kinds of site that make further attempts.
var Live = []site.Kind{site.Retry, site.Wait, site.Contention}

// Resends lists those that send a request again, to the same endpoint or to another.
var Resends = []site.Kind{site.Retry, site.Wait, site.Contention, site.Failover}

// Exempt returns an exemption that rests on what the simulation has shown.
func Exempt(id, claim string, holds func(*site.Site) bool) Exemption {
	return func(s *site.Site) site.Reason {
		if !holds(s) {
			return site.Reason{}
		}
		return site.Reason{ID: id, Basis: site.ByFlow, Claim: claim}
	}
}

// Says returns a Sound that gives one answer for every site.
func Says(claim string) func(*site.Site) string { return func(*site.Site) string { return claim } }

// Sites returns the sites to report, and tells the package of the others if it asks.
func (c Check) Sites(pkg *site.Package) (flawed []*site.Site) {
	for _, s := range pkg.Sites {
		if c.Handlers != (s.Handler != nil) {
			continue
		}
		applies := slices.Contains(c.Kinds, s.Kind) && s.Owns(c.Flawed)
		if applies && (pkg.Strict || !c.Exemption(s).Holds()) {
			flawed = append(flawed, s)
		} else if pkg.OnSilence != nil {
			pkg.OnSilence(s, c.silence(s))
		}
	}
	return flawed
}

// Quiet tells the package, if it asks, why a rule leaves a site alone that no [Check] has ruled out.
func Quiet(pkg *site.Package, s *site.Site, id, claim string) {
	if pkg.OnSilence != nil {
		pkg.OnSilence(s, site.Reason{ID: id, Basis: site.ByFlow, Claim: claim})
	}
}

// Exemption returns why only the strict profile reports a flawed site, if so.
func (c Check) Exemption(s *site.Site) site.Reason {
	for _, exempt := range c.StrictOnly {
		if reason := exempt(s); reason.Holds() {
			reason.Overrule = "-strict"
			return reason
		}
	}
	return site.Reason{}
}

// silence returns why a site is not reported.
func (c Check) silence(s *site.Site) site.Reason {
	switch {
	case !c.Flawed(s) && c.Excuse != nil && c.Excuse(s).Holds():
		return c.Excuse(s)
	case !c.Flawed(s):
		return site.Reason{ID: "rule.sound", Basis: site.ByFlow, Claim: c.Sound(s)}
	case !slices.Contains(c.Kinds, s.Kind) && s.Because.Holds():
		reason := s.Because
		reason.Claim = fmt.Sprintf("its kind is %s, as %s", s.Kind, reason.Claim)
		return reason
	case !slices.Contains(c.Kinds, s.Kind):
		return site.Reason{ID: "rule.kind", Basis: site.ByFlow, Claim: fmt.Sprintf("its kind is %s", s.Kind)}
	case !s.Owns(c.Flawed):
		return site.Reason{ID: "rule.helper", Basis: site.ByFlow, Claim: "the flaw lies in the helper, whoever calls it"}
	}
	return c.Exemption(s)
}
