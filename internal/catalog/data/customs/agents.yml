# How the user's own agent loops and tool handlers are customarily named, and what their failures say.

# regular expressions for a name that has to do with agents
agentTopics: [Tool, TOOL, ^tool, '[fF]unctionCall', LLM, ^llm, Agent$, Repeat, Repetit, LoopDetect, LoopGuard]

# whole names of the fields of a tool call, a message and a result
toolNameFields: [name, tool, tool name, function name, func name]
argumentFields: [arguments, args, input, parameters, params, arguments json, args json, input json, raw arguments, raw args, raw input, tool input, tool args, action input]
ownIDFields: [id, call id]
callIDFields: [tool call id, tool use id, call id, function call id]
contentFields: [content, contents, output, result, response, text, parts, for llm]
envelopeFields: [role, type, mime type]
failureFlags: [is error, is err]
roleFields: [role]
descriptionFields: [description]

# types, and the functions that make them
toolTypes: [tool, tools]
toolCallTypes: [tool*, call*, function, action, block, part, item, use, invocation, content]
toolResultTypes: [tool result*, tool response, tool output, tool message, tool msg, function response, function result, function output, call result, call output, call response, tool execution result]

# methods by which a tool tells a model of itself
toolManifests: [description, definition, declaration, function definition, info, schema, input schema, parameters, spec]

# a question to a model starts with one of the first, or holds one of the second
modelVerbs: [chat*, complet*, generat*, infer*, ask, send, stream*, call, invoke, query, predict, prompt, request, converse, respond, think, create message*, create response, get response, next, decide]
modelNames: [chat, complet*, generate, predict, inference, llm, model, ai, claude, gpt, gemini, ollama]

# other calls of an agent loop
toolRunners: [exec*, run, call, invoke, dispatch, handle*, perform, use tool, do]
inputReaders: [scan, scanln, scanf, fscan*, read string, read line, readline, read bytes, read message, read json, read input, get input, user input, user message, prompt, recv, receive]
repeatDetectors: [repeat*, repetit*, doom, stuck, duplicate*, dedup*, detect*, loop guard*, watchdog, check loop*, looping, loop breaker, seen, stall*]

# counters
stepCounters: [step*, iter, iters, iteration*, turn, turns, round, rounds, depth, loop, loops, budget, hops, cycles, tool calls, max calls]
streakCounters: [retry, retries, attempt*, err, error*, fail*, consecutive, repeat*, streak, same, empty, warn*]
stepBounds: [max*, limit*, exceed*, exhaust*, remaining, left, budget, cap]
stepRemainders: [remaining, left, budget]

# calls that only take a tool's arguments apart, or put its answer together
argumentParsers: [parse*, require*, validate*, bind*, decode*, unmarshal*, param, params, arg, args, argument*, atoi, compile]
answerEncoders: [marshal*, encode*]

# names as they are spelled, most of them after the standard library's
requestMethods: [Do, Post]
decodeMethods: [Unmarshal, Decode]
writeMethods: [Write, Fprint] # and whatever begins so

# what a failure's text says
failurePhrases: [err, error*, fail*, wrong, oops, problem, unsuccessful, exception, could not, couldn t, cannot, can t, unable, unavailable]
fillerWords: [a, an, the, tool, call, execution, execute, executing, run, running, operation, request, action, internal, server, unknown, unexpected, something, went, occurred, has, happened, there, was, sorry, please, try, again, later, to, while, during, processing, process, status, result, message, ok, success, true, 'false', is, with, it, that]
reasonPhrases: [unknown, unrecogni*, not found, no such, not exist, doesn t exist, could not find, couldn t find, invalid, required, missing, must, malformed, expected, unsupported, not supported, not configured, not set, not enabled, disabled, not allowed, denied, blocked, forbidden, unauthori*, not authenticated, logged in, timed out, timeout, canceled, cancelled, already, too, exceed*, empty, expired, valid, ensure, make sure, please check, check your, not installed, not a]
argumentComplaints: [required, missing, must, invalid, malformed, expected, empty]
codePhrases: [code, error code, kind, error type, category]
retryAdvice: [retry*, retri*, try again, transient, permanent, temporary, recoverable]
