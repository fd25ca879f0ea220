package guess

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

func toolName(id, claim string) *Guess { return define("tool."+id, site.ByName, claim, "another name") }

func toolText(id, claim string) *Guess {
	return define("tool."+id, site.ByMessage, claim, "another text")
}

// Guesses about the code of a tool handler.
var (
	toolMethod      = toolName("method", "the method runs a tool, so a model reads its answer")
	toolClient      = toolName("client", "it calls the tool of another server")
	toolRole        = toolName("role", "the message is a tool's result")
	failureFlag     = toolName("flag", "the field marks a result as a failure")
	errorKey        = toolName("error-key", "the key marks a result as a failure")
	envelopeField   = toolName("envelope", "the field says where a result goes, and not what it is")
	makesError      = toolName("makes-error", "it makes an error, and does no work")
	parsesArguments = toolName("parser", "it only takes the tool's arguments apart")
	encodesAnswer   = toolName("encoder", "it only encodes the tool's answer")

	toolTypes       = custom("toolTypes")
	toolManifests   = custom("toolManifests")
	failureFlags    = custom("failureFlags")
	envelopeFields  = custom("envelopeFields")
	argumentParsers = custom("argumentParsers")
	answerEncoders  = custom("answerEncoders")
)

// ToolMethod judges a method of a type, by the name in the type's package clause too, and by the type's other methods.
func (g *Guesser) ToolMethod(packageName, typeName, method string, methods []string) Hit {
	isTool := toolTypes.In(typeName) || toolTypes.In(packageName)
	describesItself := slices.ContainsFunc(methods, toolManifests.Is)
	return g.fire(toolMethod, typeName+"."+method, toolRunners.Is(method) && isTool && describesItself)
}

// ToolClient judges a function that returns the result of an MCP SDK.
func (g *Guesser) ToolClient(name string) Hit { return g.fire(toolClient, name, name == "CallTool") }

// ToolRole judges a constant that is put in a message.
func (g *Guesser) ToolRole(text string) Hit { return g.fire(toolRole, text, text == "tool") }

// FailureFlag judges a field, or a key of a map, that is set to true.
func (g *Guesser) FailureFlag(name string) Hit {
	return g.fire(failureFlag, name, failureFlags.Is(name))
}

// ErrorKey judges a key of a map that is a tool's answer.
func (g *Guesser) ErrorKey(key string) Hit { return g.fire(errorKey, key, key == "error") }

// EnvelopeField judges a field of a result, or a key of a map.
func (g *Guesser) EnvelopeField(name string) Hit {
	lists := []list{envelopeFields, toolNameFields, ownIDFields, callIDFields}
	return g.fire(envelopeField, name, slices.ContainsFunc(lists, func(l list) bool { return l.Is(name) }))
}

// MakesError judges a callee whose only result is an error. Err tells of one, as that of a context or of rows does.
func (g *Guesser) MakesError(name string) Hit {
	return g.fire(makesError, name, name == "New" || failurePhrases.In(name) && name != "Err")
}

// ParsesArguments judges a callee that has failed.
func (g *Guesser) ParsesArguments(name string) Hit {
	return g.fire(parsesArguments, name, argumentParsers.In(name))
}

// EncodesAnswer judges a callee that has failed.
func (g *Guesser) EncodesAnswer(name string) Hit {
	return g.fire(encodesAnswer, name, answerEncoders.In(name))
}

// Guesses about what a tool tells a model. Each judges the constant part of a text.
var (
	saysFailure     = toolText("failure", "the text tells of a failure")
	vagueFailure    = toolText("vague", "the text says that something failed, and no more")
	givesReason     = toolText("reason", "the text gives a reason that the model can act on")
	blamesArguments = toolText("complaint", "the text finds fault with the arguments")
	givesCode       = toolText("code", "the text has an error code")
	advisesOnRetry  = toolText("advice", "the text says whether a retry can help")

	failurePhrases     = custom("failurePhrases")
	fillerWords        = custom("fillerWords")
	reasonPhrases      = custom("reasonPhrases")
	argumentComplaints = custom("argumentComplaints")
	codePhrases        = custom("codePhrases")
	retryAdvice        = custom("retryAdvice")

	leadingCode = regexp.MustCompile(`^\[?[A-Za-z]+(_[A-Za-z]+)+\]?:`)
	formatVerb  = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z]`)
)

// openingWords is how soon a text that is not marked as a failure must say that it is one.
const openingWords = 5

// TellsOfFailure judges a text by its opening.
func (g *Guesser) TellsOfFailure(text string) Hit {
	words := catalog.Split(text)
	return g.fire(saysFailure, text, failurePhrases.In(strings.Join(words[:min(len(words), openingWords)], " ")))
}

// VagueFailure judges a text by what is left of it without the words for a failure, and those that say nothing.
func (g *Guesser) VagueFailure(text string) Hit {
	rest := catalog.Split(formatVerb.ReplaceAllString(text, ""))
	for len(rest) > 0 {
		switch {
		case len(rest) > 1 && failurePhrases.Is(rest[0]+" "+rest[1]):
			rest = rest[2:]
		case failurePhrases.Is(rest[0]) && rest[0] != "unavailable", fillerWords.Is(rest[0]):
			rest = rest[1:]
		default:
			return Hit{}
		}
	}
	return g.fire(vagueFailure, text, failurePhrases.In(text))
}

// GivesReason judges the text of a failure.
func (g *Guesser) GivesReason(text string) Hit {
	return g.fire(givesReason, text, reasonPhrases.In(text))
}

// BlamesArguments judges the text of a failure that follows no failed call.
func (g *Guesser) BlamesArguments(text string) Hit {
	return g.fire(blamesArguments, text, argumentComplaints.In(text))
}

// GivesCode judges a text, or a field.
func (g *Guesser) GivesCode(text string) Hit {
	return g.fire(givesCode, text, codePhrases.In(text) || leadingCode.MatchString(text))
}

// AdvisesOnRetry judges a text, or a field.
func (g *Guesser) AdvisesOnRetry(text string) Hit {
	return g.fire(advisesOnRetry, text, retryAdvice.In(text))
}
