package retrypolicy

import (
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/site"
)

// breaches returns the findings of a handler. The policy binds it where the code, and not a broker or a producer, sets its limit.
func breaches(s *site.Site, p *policy.Policy) (findings []rule.Finding) {
	if s.Handler.Limit != site.InCode {
		return nil
	}
	all := rulings(s, p)
	for _, broken := range []clause{forbidden, tooMany, tooSoon} {
		if message := broken(s, all); message != "" {
			findings = append(findings, rule.At(s, s.Attempt.Chain, message, nil))
		}
	}
	return findings
}
