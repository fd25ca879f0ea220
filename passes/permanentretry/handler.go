package permanentretry

import (
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry}, Handlers: true,
	Flawed: func(s *site.Site) bool { return !rule.AlwaysAsks(s) && rule.AsksInVain(s) },
	Sound:  rule.Says("it is not seen to tell failures apart and yet ask for another run in vain"),
}
