package guess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

const classifyIt = "errors in the configuration"

var statusMembers, decodings = custom("statusMembers"), custom("decodings")

var (
	faultClass      = define("fault.class", site.ByName, "the error has the class that its words suggest", classifyIt)
	faultStatus     = define("fault.status", site.ByName, "the member holds an HTTP status", describeIt)
	faultState      = define("fault.state", site.ByThreshold, "the number is a state, and no HTTP status", describeIt)
	faultVerdict    = define("fault.verdict", site.ByName, "the method says whether the request succeeded", describeIt)
	faultAwait      = define("fault.await", site.ByName, "the method waits for a result, and gets it", describeIt)
	faultWrapper    = define("fault.wrapper", site.ByName, "the call wraps the error that it is given", describeIt)
	faultCollector  = define("fault.collector", site.ByName, "the call adds errors to one that may be nil", describeIt)
	faultMaker      = define("fault.maker", site.ByName, "the call only makes an error", declare)
	faultOwnValue   = define("fault.own-value", site.ByName, "the result is nil unless the call has failed", "a result of type error")
	faultRetryAfter = define("fault.retry-after", site.ByName, "the header says when to come back", describeIt)
	faultDecoding   = define("fault.decoding", site.ByName, "an answer could not be read, and the next may come whole", "another name")
)

// Class returns the failure that a text stands for, and fires if that has a class.
func (g *Guesser) Class(text string) (catalog.Failure, Hit) {
	f := g.words.Classify(text)
	hit := g.fire(faultClass, text, f.Class != "")
	if !hit.Fired() {
		f = catalog.Failure{Name: text}
	}
	return f, hit
}

// ClassOfSymbol is Class for the name of a sentinel, an error type or a predicate.
func (g *Guesser) ClassOfSymbol(name string) (catalog.Failure, Hit) {
	words := catalog.Split(name)
	if len(words) <= 3 || words[len(words)-1] != "error" {
		return g.Class(name)
	}
	// In a long name, the customary ending is no part of a phrase.
	f, hit := g.Class(strings.Join(words[:len(words)-1], " "))
	f.Name, hit.Subject = name, name
	return f, hit
}

// StatusMember fires for an integer field or getter that holds an HTTP status.
func (g *Guesser) StatusMember(name string) Hit {
	return g.fire(faultStatus, name, slices.Contains(statusMembers(), strings.ToLower(strings.TrimPrefix(name, "Get"))))
}

// StatusMethod fires for an error type, of which has tells the methods, that reports a status.
func (g *Guesser) StatusMethod(has func(method string) bool) Hit {
	for _, method := range [...]string{"StatusCode", "HTTPStatusCode", "GRPCStatus"} {
		if has(method) {
			return g.fire(faultStatus, method, true)
		}
	}
	return Hit{}
}

// ResultState fires for a member of a response that is compared with a number too small for an HTTP status.
func (g *Guesser) ResultState(member string, n int64) Hit {
	return g.fire(faultState, member, n < 100 && (member == "Status" || member == "Code"))
}

// OwnCode fires for a number that a failure's status is compared with, and that HTTP does not use.
func (g *Guesser) OwnCode(n int64) Hit {
	if n == 0 || 100 <= n && n <= 600 {
		return Hit{}
	}
	return g.fire(faultState, strconv.FormatInt(n, 10), true)
}

// Verdict fires for a method such as IsSuccess or IsError, and reports whether true means success.
func (g *Guesser) Verdict(short string) (success bool, hit Hit) {
	success = successWords.In(short)
	return success, g.fire(faultVerdict, short, success != failureWords.In(short))
}

// Await fires for the method of a token or a future that reports whether its result has come.
func (g *Guesser) Await(short string) Hit { return g.fire(faultAwait, short, short == "Wait") }

// ErrorWrapper fires for a function from an error to an error that wraps it.
func (g *Guesser) ErrorWrapper(name string) Hit { return g.fire(faultWrapper, name, wrappers.In(name)) }

// ErrorCollector fires for a wrapper whose first argument may be nil.
func (g *Guesser) ErrorCollector(short string) Hit {
	return g.fire(faultCollector, short, short == "Append")
}

// ErrorMaker fires for a constructor of errors, such as NewTimeoutError.
func (g *Guesser) ErrorMaker(short string) Hit {
	return g.fire(faultMaker, short, errorMakers.Starts(short))
}

// ErrorPackage fires for a call of a function that is written like errors.NotFound.
func (g *Guesser) ErrorPackage(text string) Hit {
	qualifier, _, qualified := strings.Cut(text, ".")
	return g.fire(faultMaker, text, qualified && errorQualifiers.Ends(qualifier))
}

// OwnErrorValue fires for a struct that is named as an error, such as APIError or ErrorWithStatus.
func (g *Guesser) OwnErrorValue(typeName string) Hit {
	words := catalog.Split(typeName)
	return g.fire(faultOwnValue, typeName, len(words) > 0 && (words[0] == "error" || words[len(words)-1] == "error"))
}

// RetryAfterHeader fires for a header in which a server says when to come back.
func (g *Guesser) RetryAfterHeader(name string) Hit {
	return g.fire(faultRetryAfter, name, retryAfterHeaders.In(name))
}

// Undecodable fires for a failure that is named for an answer that could not be read.
func (g *Guesser) Undecodable(name string) Hit {
	return g.fire(faultDecoding, name, decodings.In(name))
}
