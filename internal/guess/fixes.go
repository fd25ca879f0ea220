package guess

import (
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// These guesses shape a fix, and never a finding. What they lead to is simulated before it is offered.

const (
	editByHand   = "an edit of the fix"
	declareClass = "errors: in .retrylint.yml"
)

var (
	fixAgain      = define("fix.again-predicate", site.ByName, "the predicate holds for the errors to retry", editByHand)
	fixStop       = define("fix.stop-predicate", site.ByName, "the predicate holds for the errors to stop on", editByHand)
	fixMarker     = define("fix.stop-marker", site.ByName, "the function marks an error as final", editByHand)
	fixTimeout    = define("fix.timeout", site.ByName, "the test is about timeouts", editByHand)
	fixFinal      = define("fix.final-error", site.ByName, "another attempt cannot cure the error", declareClass)
	fixPassing    = define("fix.passing-error", site.ByName, "the error passes, whatever its status", declareClass)
	fixStatus     = define("fix.http-status", site.ByName, "the error's number is an HTTP status", "the type's entry in the catalog")
	fixLog        = define("fix.log", site.ByName, "the call only logs", editByHand)
	fixRelease    = define("fix.release", site.ByName, "the call releases something, and must not be skipped", editByHand)
	fixAnnounce   = define("fix.announcement", site.ByMessage, "the line promises another attempt", editByHand)
	fixForever    = define("fix.forever", site.ByMessage, "the retry is meant to be endless", "-unsafe-fixes")
	fixExhausted  = define("fix.exhausted", site.ByMessage, "the message says that the attempts have run out", editByHand)
	fixSettles    = define("fix.settles", site.ByMessage, "a refusal may clear by itself", "-unsafe-fixes")
	fixPatient    = define("fix.patient", site.ByName, "the retry waits for someone else", "-unsafe-fixes")
	fixRotates    = define("fix.rotates", site.ByName, "the next attempt goes to another endpoint or connection", "-unsafe-fixes")
	fixCreates    = define("fix.creates", site.ByName, "each request adds a member to a collection", editByHand)
	fixPanics     = define("fix.panics", site.ByName, "the function panics where another would return an error", "-unsafe-fixes")
	fixLimit      = define("fix.limit", site.ByName, "the constant is the package's number of attempts", "a policy")
	fixCount      = define("fix.count", site.ByName, "the setting counts attempts or retries", "helpers: in .retrylint.yml")
	fixPause      = define("fix.pause", site.ByName, "the duration is the pause between attempts", editByHand)
	fixOtherLimit = define("fix.other-duration", site.ByName, "the duration is a limit, and no pause", editByHand)
	fixUnit       = define("fix.unit", site.ByName, "the number is in the unit that its name ends with", editByHand)
	fixVariant    = define("fix.keyed-variant", site.ByName, "the function is another with a key", editByHand)
	fixKeyMaker   = define("fix.key-maker", site.ByName, "the function makes an idempotency key", editByHand)
	fixLabel      = define("fix.attempt-label", site.ByMessage, "the word in the key only labels the attempt's number", editByHand)
	fixHeaders    = define("fix.headers", site.ByName, "the map holds the request's headers", editByHand)
	fixAddress    = define("fix.address", site.ByName, "the argument is the request's address", editByHand)
)

// The lists of the catalog's data/customs/fixes.yml, which says what each is for.
var (
	againWords            = custom("againWords")
	stopWords             = custom("stopWords")
	negationWords         = custom("negationWords")
	timeoutWords          = custom("timeoutWords")
	missingWords          = custom("missingWords")
	garbledWords          = custom("garbledWords")
	finalWords            = custom("finalWords")
	processErrorTypes     = custom("processErrorTypes")
	serverErrorTypes      = custom("serverErrorTypes")
	logFunctions          = custom("logFunctions")
	releaseFunctions      = custom("releaseFunctions")
	announcements         = custom("announcements")
	foreverWords          = custom("foreverWords")
	exhaustionWords       = custom("exhaustionWords")
	settlingWords         = custom("settlingWords")
	patientWords          = custom("patientWords")
	rotationWords         = custom("rotationWords")
	telemetryPaths        = custom("telemetryPaths")
	panickingPrefixes     = custom("panickingPrefixes")
	limitConstants        = custom("limitConstants")
	firstPauseSettings    = custom("firstPauseSettings")
	otherDurationSettings = custom("otherDurationSettings")
	secondSuffixes        = custom("secondSuffixes")
	millisecondSuffixes   = custom("millisecondSuffixes")
	keyedVariantWords     = custom("keyedVariantWords")
	keyMakerVerbs         = custom("keyMakerVerbs")
	attemptLabels         = custom("attemptLabels")
	headerParameters      = custom("headerParameters")
	addressParameters     = custom("addressParameters")
)

// polarity tells from the name of a predicate whether it holds for the errors to retry.
func polarity(name string) (again, known bool) {
	again, words := true, catalog.Split(name)
	for i, word := range words {
		if says := againWords.Is(word); says || stopWords.Is(word) {
			negated := i > 0 && negationWords.Is(words[i-1])
			again, known = again && says != negated, true
		}
	}
	return again, known
}

// PicksRetries fires for a predicate such as isTransient.
func (g *Guesser) PicksRetries(name string) Hit {
	again, known := polarity(name)
	return g.fire(fixAgain, name, known && again)
}

// PicksStops fires for a predicate such as isPermanent.
func (g *Guesser) PicksStops(name string) Hit {
	again, known := polarity(name)
	return g.fire(fixStop, name, known && !again)
}

// MarksFinal fires for a function such as Permanent.
func (g *Guesser) MarksFinal(name string) Hit { return g.fire(fixMarker, name, stopWords.Is(name)) }

// AboutTimeouts fires for a predicate, a method or a sentinel that has to do with them.
func (g *Guesser) AboutTimeouts(name string) Hit {
	return g.fire(fixTimeout, name, timeoutWords.In(name))
}

// FinalError fires for an error that another attempt cannot cure.
// One whose name also speaks of a passing state, as ErrInvalidConnection does, is not.
func (g *Guesser) FinalError(name string) Hit {
	var final bool
	switch g.words.Classify(name).Class {
	case catalog.Business:
		final = true
	case catalog.Permanent:
		passing := g.words.Transient.In(name) || g.words.Ambiguous.In(name) || garbledWords.In(name)
		final = !passing || finalWords.In(name)
	case catalog.Absent:
		final = missingWords.In(name)
	}
	return g.fire(fixFinal, name, final)
}

// PassingError fires for a type such as RateLimitError.
func (g *Guesser) PassingError(name string) Hit {
	return g.fire(fixPassing, name, g.words.Transient.In(name))
}

// HoldsHTTPStatus fires for a member of an error type. A type that is just called Error counts only if it is the user's.
func (g *Guesser) HoldsHTTPStatus(typeName, member string, own bool) Hit {
	explicit := len(member) > len("status")
	holds := explicit || own && typeName == "Error" || serverErrorTypes.In(typeName)
	return g.fire(fixStatus, typeName+"."+member, holds && !processErrorTypes.In(typeName))
}

// GeneralError fires for a library's error type that any of its calls may return.
func (g *Guesser) GeneralError(typeName string) Hit {
	return g.fire(fixStatus, typeName, typeName == "Error" || serverErrorTypes.In(typeName))
}

// OnlyLogs fires for a function, of a logger's signature, that is named for logging.
func (g *Guesser) OnlyLogs(name string) Hit { return g.fire(fixLog, name, logFunctions.Starts(name)) }

// Releases fires for a method such as Unlock.
func (g *Guesser) Releases(name string) Hit {
	return g.fire(fixRelease, name, releaseFunctions.Is(name))
}

// AnnouncesRetry fires for a message such as "retrying in 1s".
func (g *Guesser) AnnouncesRetry(said string) Hit {
	return g.fire(fixAnnounce, said, announcements.In(said))
}

// SaysForever fires for a comment or a name by which a retry is to have no end.
func (g *Guesser) SaysForever(said string) Hit {
	return g.fire(fixForever, said, foreverWords.In(said))
}

// SaysExhausted fires for a message or a name such as "failed after 3 attempts" or ErrMaxRetries.
func (g *Guesser) SaysExhausted(said string) Hit {
	return g.fire(fixExhausted, said, exhaustionWords.In(said) || strings.HasPrefix(strings.ToLower(said), "all "))
}

// SaysSettles fires for a comment such as "the tags are eventually consistent".
func (g *Guesser) SaysSettles(said string) Hit {
	return g.fire(fixSettles, said, settlingWords.In(said))
}

// WaitsForOthers fires for a function such as acquireLock.
func (g *Guesser) WaitsForOthers(name string) Hit {
	return g.fire(fixPatient, name, patientWords.In(name))
}

// Rotates fires for a function such as nextHost.
func (g *Guesser) Rotates(name string) Hit { return g.fire(fixRotates, name, rotationWords.In(name)) }

// Creates fires for a request such as "POST /bookings", whose path ends in a plural.
func (g *Guesser) Creates(request string) Hit {
	path, _, _ := strings.Cut(request, "?")
	last := strings.TrimSuffix(path, "/")
	last = last[strings.LastIndex(last, "/")+1:]
	plural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !telemetryPaths.Ends(last)
	return g.fire(fixCreates, request, strings.HasPrefix(path, "POST ") && plural)
}

// Panics fires for a function such as MustConnect.
func (g *Guesser) Panics(name string) Hit {
	return g.fire(fixPanics, name, panickingPrefixes.Starts(name))
}

// LimitConstant fires for a constant such as maxAttempts.
func (g *Guesser) LimitConstant(name string) Hit {
	return g.fire(fixLimit, name, limitConstants.Is(name))
}

// CountSetting fires for a helper's number of attempts, and tells whether that leaves out the first.
func (g *Guesser) CountSetting(name string) (catalog.Setting, Hit) {
	hit := g.fire(fixCount, name, g.words.Counters.In(name))
	if strings.Contains(strings.ToLower(name), "retr") {
		return catalog.Retries, hit
	}
	return catalog.Attempts, hit
}

// PauseVariable fires for a duration that is named for a pause.
func (g *Guesser) PauseVariable(name string) Hit {
	return g.fire(fixPause, name, g.words.Pauses.In(name))
}

// PauseSetting fires for a helper's setting that gives its first pause.
func (g *Guesser) PauseSetting(name string) Hit {
	return g.fire(fixPause, name, g.words.Pauses.In(name) || firstPauseSettings.In(name))
}

// OtherDuration fires for a helper's duration that is a cap, a timeout or the like.
func (g *Guesser) OtherDuration(name string) Hit {
	return g.fire(fixOtherLimit, name, otherDurationSettings.In(name))
}

// Unit fires for a number whose name ends with its unit.
func (g *Guesser) Unit(name string) (time.Duration, Hit) {
	if secondSuffixes.Ends(name) {
		return time.Second, g.fire(fixUnit, name, true)
	}
	return time.Millisecond, g.fire(fixUnit, name, millisecondSuffixes.Ends(name))
}

// KeyedVariant fires for a function such as postKeyed beside post.
func (g *Guesser) KeyedVariant(name, plain string) Hit {
	if len(name) < len(plain) || !strings.EqualFold(name[:len(plain)], plain) {
		return Hit{}
	}
	other := func(word string) bool { return !keyedVariantWords.Is(word) }
	return g.fire(fixVariant, name, !slices.ContainsFunc(catalog.Split(name[len(plain):]), other))
}

// KeyMaker fires for a function such as newIdempotencyKey.
func (g *Guesser) KeyMaker(name string) Hit {
	return g.fire(fixKeyMaker, name, g.words.Keys.In(name) && keyMakerVerbs.Starts(name))
}

// AttemptLabel fires for the word before the attempt's number in a key, as the "try" of "order-7-try-2".
func (g *Guesser) AttemptLabel(word string) Hit {
	return g.fire(fixLabel, word, attemptLabels.Is(word))
}

// HeaderMap fires for a parameter that takes a request's headers.
func (g *Guesser) HeaderMap(name string) Hit {
	return g.fire(fixHeaders, name, headerParameters.In(name))
}

// Address fires for a parameter that takes a request's URL.
func (g *Guesser) Address(name string) Hit {
	return g.fire(fixAddress, name, addressParameters.Is(name))
}
