package retrypolicy

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// A ruling is what a site does about a failure, with the policy's entry for that failure.
type ruling struct {
	site.Decision
	entry *policy.Entry
}

// rulings returns the site's decisions that the policy speaks of, and that are
// about a failure that the operation is known to meet, in the policy's order.
func rulings(s *site.Site, p *policy.Policy) []ruling {
	var governed []ruling
	for _, d := range s.Decisions {
		if entry := p.Governing(d.Failure, s.Attempt.GRPC); entry != nil && !d.Repaired {
			governed = append(governed, ruling{d, entry})
		}
	}
	speaksInCodes := slices.ContainsFunc(governed, func(r ruling) bool { return r.spelled() && r.singledOut(s) })
	var all []ruling
	for _, entry := range p.Entries {
		rows := slices.DeleteFunc(slices.Clone(governed), func(r ruling) bool { return r.entry != entry })
		for _, r := range rows {
			// A code has many faces. Where a site knows it by one, what becomes of the others by default says nothing.
			overruled := !r.singledOut(s) && !r.StatusTested && slices.ContainsFunc(rows, func(other ruling) bool {
				return other.Verdict != r.Verdict && (other.singledOut(s) || other.StatusTested)
			})
			if r.Verdict != "" && !overruled && (r.spelled() && speaksInCodes || !r.spelled() && r.met(s)) {
				all = append(all, r)
			}
		}
	}
	return all
}

// spelled reports whether the failure is the code itself, as an error's text or code string.
func (r ruling) spelled() bool { return r.Failure == r.entry.Spelled() }

// singledOut reports whether the site tells the failure from one that it knows nothing about.
func (r ruling) singledOut(s *site.Site) bool {
	unknown := s.Decision(catalog.Opaque).Verdict
	return r.Test != "" || r.NamedBy != "" || r.Failure.Status == 0 && unknown != "" && r.Verdict != unknown
}

// met reports whether the operation is known to be able to fail in this way.
func (r ruling) met(s *site.Site) bool {
	switch f := r.Failure; {
	case f.Name == catalog.Malformed:
		return r.Test != "" // gRPC has no code for it, and any other call may not decode at all
	case r.singledOut(s) || r.StatusTested:
		return true
	case f.Status != 0:
		// Any remote service can refuse a caller, whatever it calls that.
		return s.Attempt.GRPC || r.Verdict == site.Retried && (s.Attempt.HTTP || s.Blind() && mayBeRemote(s) && !r.entry.Retries())
	case f.Name == catalog.Timeout:
		return s.Attempt.Reach == catalog.Remote || r.Verdict == site.Retried && mayBeRemote(s)
	case f.Symbol != "":
		return slices.ContainsFunc(s.Decisions, func(d site.Decision) bool { return d.Test != "" && samePackage(d.Failure.Symbol, f.Symbol) })
	}
	return false
}

// mayBeRemote counts a write whose body is unseen, such as one that the configuration declares.
func mayBeRemote(s *site.Site) bool {
	return s.Attempt.Remote() || s.Attempt.Reach == "" && len(s.Writes) > 0
}

func samePackage(a, b string) bool {
	first, second := symbol.Symbol(a).Readings(), symbol.Symbol(b).Readings()
	return len(first) > 0 && len(second) > 0 && first[0].Package == second[0].Package
}

// waitsOut reports whether a retry is one of the kind that a policy is about: it hopes that time cures the failure.
func waitsOut(d site.Decision) bool {
	return !d.Repaired && (d.Failure.Class == catalog.Transient || d.Failure.Name == catalog.Opaque)
}

// handledAsAnother reports whether a failure that the site does not name may reach it as one that it
// retries, as when the operation turns every timeout into the package's own ErrUnavailable.
func (r ruling) handledAsAnother(s *site.Site) bool {
	if r.singledOut(s) || r.StatusTested || r.spelled() || r.Failure.Symbol != "" || s.Attempt.GRPC {
		return false
	}
	return slices.ContainsFunc(s.Retried(), func(d site.Decision) bool { return d.Failure.Symbol != "" && d.Test != "" })
}

// paced reports whether both the site and the policy retry the failure.
func (r ruling) paced() bool { return r.Verdict == site.Retried && r.entry.Retries() }

// attempts returns how often the failure is tried, or 0 if that is not a known count.
func (r ruling) attempts(s *site.Site) int {
	if r.Attempts == 0 && s.Bound.Limit == site.Count {
		return s.Bound.Attempts
	}
	return r.Attempts
}

// failure names the failure so that it can follow the word "after".
func (r ruling) failure(s *site.Site) string {
	switch {
	case r.spelled():
		return strconv.Quote(r.entry.Code)
	case s.Attempt.GRPC && r.Failure.Code != "":
		return r.Failure.Code
	case r.Failure.Name == catalog.Malformed:
		return "a malformed answer"
	}
	return r.Failure.String()
}
