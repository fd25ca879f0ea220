package guess

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/site"
)

// No directive or setting describes the parts of an agent, so only another name overrules a guess about one.
func agentName(id, claim string) *Guess {
	return define("agent."+id, site.ByName, claim, "another name")
}

// Guesses about the types of an agent. SDKs and users give a tool call, a message and a result much the same fields.
var (
	agentTopic       = agentName("topic", "the package has to do with agents")
	toolNameField    = agentName("name-field", "the field holds a tool's name")
	argumentsField   = agentName("arguments-field", "the field holds a tool's arguments")
	ownIDField       = agentName("id-field", "the field holds a tool call's own ID")
	callIDField      = agentName("call-id-field", "the field tells which tool call is answered")
	contentField     = agentName("content-field", "the field holds text for the model")
	roleField        = agentName("role-field", "the struct is a message")
	descriptionField = agentName("description-field", "the struct defines a tool, and is no call of one")
	toolCallType     = agentName("call-type", "it may be a tool call")
	toolResultType   = agentName("result-type", "it is or makes a tool's result")
	callWrapper      = define("agent.wrapper", site.ByThreshold, "the struct only gives a tool call an ID", "more fields")

	agentTopics       = custom("agentTopics")
	toolNameFields    = custom("toolNameFields")
	argumentFields    = custom("argumentFields")
	ownIDFields       = custom("ownIDFields")
	callIDFields      = custom("callIDFields")
	contentFields     = custom("contentFields")
	roleFields        = custom("roleFields")
	descriptionFields = custom("descriptionFields")
	toolCallTypes     = custom("toolCallTypes")
	toolResultTypes   = custom("toolResultTypes")

	// Every name of every package is tested, and splitting each into words would cost too much.
	agentTopicPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(agentTopics(), "|")) })
)

// AgentTopic judges any name that a package declares or uses.
func (g *Guesser) AgentTopic(name string) Hit {
	return g.fire(agentTopic, name, agentTopicPattern().MatchString(name))
}

// ToolNameField judges a field, or a key of a map.
func (g *Guesser) ToolNameField(name string) Hit {
	return g.fire(toolNameField, name, toolNameFields.Is(name))
}

// ArgumentsField judges a field.
func (g *Guesser) ArgumentsField(name string) Hit {
	return g.fire(argumentsField, name, argumentFields.Is(name))
}

// OwnIDField judges a field of a tool call.
func (g *Guesser) OwnIDField(name string) Hit { return g.fire(ownIDField, name, ownIDFields.Is(name)) }

// CallIDField judges a field, or a key of a map.
func (g *Guesser) CallIDField(name string) Hit {
	return g.fire(callIDField, name, callIDFields.Is(name))
}

// ContentField judges a field.
func (g *Guesser) ContentField(name string) Hit {
	return g.fire(contentField, name, contentFields.Is(name))
}

// RoleField judges a field, or a key of a map.
func (g *Guesser) RoleField(name string) Hit { return g.fire(roleField, name, roleFields.Is(name)) }

// DescriptionField judges a field.
func (g *Guesser) DescriptionField(name string) Hit {
	return g.fire(descriptionField, name, descriptionFields.Is(name))
}

// ToolCallType judges a type, or a getter.
func (g *Guesser) ToolCallType(name string) Hit {
	return g.fire(toolCallType, name, toolCallTypes.In(name))
}

// ToolResultType judges a type, or a function that may make one.
func (g *Guesser) ToolResultType(name string) Hit {
	return g.fire(toolResultType, name, toolResultTypes.In(name))
}

// maxWrapperFields tells a call's wrapper from a union of all the things that a model can say.
const maxWrapperFields = 8

// CallWrapper judges the size of a struct that may hold a tool call.
func (g *Guesser) CallWrapper(fields int) Hit {
	return g.fire(callWrapper, strconv.Itoa(fields)+" fields", fields <= maxWrapperFields)
}

// Guesses about the calls of an agent loop.
var (
	modelCall     = agentName("model", "it calls a model")
	modelVerb     = agentName("question", "it may ask a model")
	httpRequest   = agentName("request", "it sends an HTTP request")
	runsTool      = agentName("runs", "it runs a tool")
	readsInput    = agentName("input", "it waits for a person, or for the next job")
	timerChannel  = agentName("timer", "the channel is a timer, and brings no work")
	decodesInto   = agentName("decodes", "it decodes into its second operand")
	writesInto    = agentName("writes", "it copies its other operands into the first")
	comparesBoth  = agentName("compares", "it compares its operands")
	detectsRepeat = agentName("detector", "it notices a repeated tool call")

	modelNames      = custom("modelNames")
	modelVerbs      = custom("modelVerbs")
	requestMethods  = custom("requestMethods")
	toolRunners     = custom("toolRunners")
	inputReaders    = custom("inputReaders")
	decodeMethods   = custom("decodeMethods")
	writeMethods    = custom("writeMethods")
	repeatDetectors = custom("repeatDetectors")
)

// ModelCall judges a callee by a word that speaks of a model.
func (g *Guesser) ModelCall(name string) Hit { return g.fire(modelCall, name, modelNames.In(name)) }

// ModelQuestion judges a callee by its verb, which is a weaker sign than that of ModelCall.
func (g *Guesser) ModelQuestion(name string) Hit {
	return g.fire(modelVerb, name, modelVerbs.Starts(name))
}

// ModelRequest judges a callee that cannot be seen.
func (g *Guesser) ModelRequest(name string) Hit {
	return g.fire(httpRequest, name, slices.Contains(requestMethods(), name))
}

// RunsTool judges a callee.
func (g *Guesser) RunsTool(name string) Hit { return g.fire(runsTool, name, toolRunners.Starts(name)) }

// ReadsInput judges a callee that cannot be seen.
func (g *Guesser) ReadsInput(name string) Hit {
	return g.fire(readsInput, name, inputReaders.Ends(name))
}

// TimerChannel judges the function that a channel comes from.
func (g *Guesser) TimerChannel(name string) Hit { return g.fire(timerChannel, name, name == "After") }

// DecodesInto judges a callee with two operands.
func (g *Guesser) DecodesInto(name string) Hit {
	return g.fire(decodesInto, name, slices.Contains(decodeMethods(), name))
}

// WritesInto judges a callee that cannot be seen.
func (g *Guesser) WritesInto(name string) Hit {
	begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return g.fire(writesInto, name, name == "Compact" || slices.ContainsFunc(writeMethods(), begins))
}

// ComparesOperands judges a callee.
func (g *Guesser) ComparesOperands(name string) Hit {
	return g.fire(comparesBoth, name, strings.Contains(name, "Equal"))
}

// DetectsRepeats judges the names of a call that is given a tool's arguments: its method, type and receiver.
func (g *Guesser) DetectsRepeats(names ...string) Hit {
	return g.fire(detectsRepeat, joinNames(names), slices.ContainsFunc(names, repeatDetectors.In))
}

// Guesses about the counters of an agent loop. Each judges the names in a comparison, or those of a call.
var (
	stepCounter   = agentName("steps", "it counts the loop's steps")
	streakCounter = agentName("streak", "it counts failures or repeats, and not steps")
	stepBound     = agentName("bound", "it is a limit")
	stepRemainder = agentName("remainder", "it counts down what is left")

	stepCounters   = custom("stepCounters")
	streakCounters = custom("streakCounters")
	stepBounds     = custom("stepBounds")
	stepRemainders = custom("stepRemainders")
)

// CountsSteps judges some names.
func (g *Guesser) CountsSteps(names ...string) Hit {
	return g.fire(stepCounter, joinNames(names), slices.ContainsFunc(names, stepCounters.In))
}

// CountsStreak judges some names.
func (g *Guesser) CountsStreak(names ...string) Hit {
	return g.fire(streakCounter, joinNames(names), slices.ContainsFunc(names, streakCounters.In))
}

// BoundsSteps judges some names.
func (g *Guesser) BoundsSteps(names ...string) Hit {
	return g.fire(stepBound, joinNames(names), slices.ContainsFunc(names, stepBounds.In))
}

// StepsLeft judges a counter.
func (g *Guesser) StepsLeft(name string) Hit {
	return g.fire(stepRemainder, name, stepRemainders.In(name))
}

func joinNames(names []string) string {
	return strings.Join(strings.Fields(strings.Join(names, " ")), ", ")
}
