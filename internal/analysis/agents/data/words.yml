# The words by which the user's own types and calls are understood. A final *
# stands for any ending.

# Whole names of fields.
names: [name, tool, tool name, function name, func name]
arguments: [arguments, args, input, parameters, params, arguments json, args json, input json, raw arguments, raw args, raw input, tool input, tool args, action input]
ids: [id, call id]
call_ids: [tool call id, tool use id, call id, function call id]
contents: [content, contents, output, result, response, text, parts, for llm]
envelopes: [role, type, mime type]
flags: [is error, is err]

# Types, and the functions that make them.
tools: [tool, tools]
calls: [tool*, call*, function, action, block, part, item, use, invocation, content]
results: [tool result*, tool response, tool output, tool message, tool msg, function response, function result, function output, call result, call output, call response, tool execution result]

# Methods by which a tool tells a model of itself.
manifests: [description, definition, declaration, function definition, info, schema, input schema, parameters, spec]

# What a call does. A question to a model starts with one of "asks", or holds one of "models".
asks: [chat*, complet*, generat*, infer*, ask, send, stream*, call, invoke, query, predict, prompt, request, converse, respond, think, create message*, create response, get response, next, decide]
models: [chat, complet*, generate, predict, inference, llm, model, ai, claude, gpt, gemini, ollama]
runs: [exec*, run, call, invoke, dispatch, handle*, perform, use tool, do]
reads: [scan, scanln, scanf, fscan*, read string, read line, readline, read bytes, read message, read json, read input, get input, user input, user message, prompt, recv, receive]
detectors: [repeat*, repetit*, doom, stuck, duplicate*, dedup*, detect*, loop guard*, watchdog, check loop*, looping, loop breaker, seen, stall*]
limits: [step*, iter, iters, iteration*, turn, turns, round, rounds, depth, loop, loops, budget, hops, cycles, tool calls, max calls]
streaks: [retry, retries, attempt*, err, error*, fail*, consecutive, repeat*, streak, same, empty, warn*]
bounds: [max*, limit*, exceed*, exhaust*, remaining, left, budget, cap]
remainders: [remaining, left, budget]

# Calls that only take a tool's arguments apart, or put its answer together.
parsers: [parse*, require*, validate*, bind*, decode*, unmarshal*, param, params, arg, args, argument*, atoi, compile]
encoders: [marshal*, encode*]

# What a failure's text says.
failures: [err, error*, fail*, wrong, oops, problem, unsuccessful, exception, could not, couldn t, cannot, can t, unable, unavailable]
fillers: [a, an, the, tool, call, execution, execute, executing, run, running, operation, request, action, internal, server, unknown, unexpected, something, went, occurred, has, happened, there, was, sorry, please, try, again, later, to, while, during, processing, process, status, result, message, ok, success, true, 'false', is, with, it, that]
reasons: [unknown, unrecogni*, not found, no such, not exist, doesn t exist, could not find, couldn t find, invalid, required, missing, must, malformed, expected, unsupported, not supported, not configured, not set, not enabled, disabled, not allowed, denied, blocked, forbidden, unauthori*, not authenticated, logged in, timed out, timeout, canceled, cancelled, already, too, exceed*, empty, expired, valid, ensure, make sure, please check, check your, not installed, not a]
complaints: [required, missing, must, invalid, malformed, expected, empty]
codes: [code, error code, kind, error type, category]
retries: [retry*, retri*, try again, transient, permanent, temporary, recoverable]
