package toolerror

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/guess"
)

// A timeout gets a warning, since a model that is told to retry a payment will.
// An error of no known kind may be a rate limit, so the helper does not call it final.
const helper = `// toolFailure describes a failure so that a model can act on it. The code is
// for an error that is of no kind known here.
func toolFailure(code string, err error) string {
	var retryable any = "unknown"
	detail := $fmt.Sprint(err)
	var network *$net.OpError
	var slow interface{ Timeout() bool }
	switch {
%s	case $errors.As(err, &network) && network.Op == "dial":
		code, retryable = "unavailable", true
	case $errors.As(err, &slow) && slow.Timeout():
		code, retryable = "timeout", true
		detail += "; the call may have taken effect, so check before you repeat a change"
%s	case code == "invalid_argument":
		retryable = false
	}
	text, _ := ${encoding/json}.Marshal(map[string]any{"code": code, "retryable": retryable, "detail": detail})
	return string(text)
}`

// helperSource returns the helper, which knows the package's own sentinels and its own test for a transient error.
func helperSource(f *edit.Fix, guesser *guess.Guesser) string {
	var sentinels, classifier string
	scope := f.Pass.Pkg.Scope()
	for _, name := range scope.Names() {
		switch obj := scope.Lookup(name); {
		case !edit.Reachable(f.Pass, obj, f.Decl.Pos()):
		case isSentinel(obj):
			if named, _ := guesser.Class(name); named.Class != "" {
				class := named.Class
				code := strings.Join(catalog.Split(name)[1:], "_")
				sentinels += fmt.Sprintf("\tcase $errors.Is(err, %s):\n\t\tcode, retryable = %q, %t\n", name, code, class == catalog.Transient || class == catalog.Contended)
			}
		case saysTransient(guesser, obj) && classifier == "":
			classifier = fmt.Sprintf("\tcase err != nil && %s(err):\n\t\tcode, retryable = \"unavailable\", true\n", name)
		}
	}
	source := fmt.Sprintf(helper, sentinels, classifier)
	if !f.GoAtLeast("go1.18") {
		source = strings.NewReplacer("]any{", "]interface{}{", "retryable any", "retryable interface{}").Replace(source)
	}
	return source
}

func isSentinel(obj types.Object) bool {
	_, ok := obj.(*types.Var)
	words := catalog.Split(obj.Name())
	return ok && edit.IsError(obj.Type()) && len(words) > 1 && words[0] == "err"
}

// saysTransient reports whether an object is a function that holds for the errors to retry.
func saysTransient(guesser *guess.Guesser, obj types.Object) bool {
	_, isFunc := obj.(*types.Func)
	return isFunc && guesser.PicksRetries(obj.Name()).Fired() && classifier.IsPredicate(obj.Type())
}
