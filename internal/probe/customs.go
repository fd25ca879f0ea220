package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
)

// How Go code customarily names things. Unlike the catalog's words, which speak of a
// team's own domain, these are the same everywhere, so no setting extends them.
var (
	// a counter that plainly counts retries, and no other passes
	retryWords = catalog.List{"retry", "retries"}
	// a counter of failures
	failureCounters = catalog.List{"fail*", "count", "err*"}
	// a payment that a customer is charged for
	charges = catalog.List{"charge", "capture", "pay", "payment"}
	// a path that serves every operation, so that only its callers tell which
	multiplexers = catalog.List{"graphql", "rpc", "rpcclient", "jsonrpc"}
	// a function that changes a thing that exists
	setters = catalog.List{"set", "update", "cancel", "delete", "modify", "amend", "patch"}
	// a function that makes a new thing
	creators = catalog.List{"create", "add", "append", "insert", "submit"}
	// one that adds to a thing
	accumulators = slices.Concat(creators, catalog.List{"incr*", "decr*", "adjust", "bump", "extend", "reserve", "consume", "redeem", "spend", "deduct", "toggle"})
	// a service at which a request sent twice leaves nothing twice: a model, or a store of time series
	effectless = catalog.List{"llm", "openai", "open ai", "anthropic", "claude", "gemini", "ollama", "embed*", "rerank*", "completion*", "remotewrite", "remote write"}
	// a function that reports something
	senders = catalog.List{"send", "report", "record", "emit", "push", "deliver", "trigger", "schedule", "place", "open"}
	// the ending of one that only speaks HTTP
	protocol = catalog.List{"request", "req", "post", "http", "json"}
	// a function that reports something, where a client's methods put the noun first
	sendings = catalog.List{"message send", "message create", "mail send"}
	// what is published by putting it in its place, unlike a message
	artifacts = catalog.List{"build", "artifact*", "package", "image", "chart", "version", "release", "volume", "port", "service", "config", "key", "site", "page", "transaction", "tx", "function", "layer"}
	// a type whose Send writes a frame, and no message to a person
	wires = catalog.List{"stream*", "conn", "socket", "transport", "encoder", "peer"}
	// what may be a message to a person
	notices = slices.Concat(mail, catalog.List{"message", "notifi*"})
	// what plainly is one
	mail = catalog.List{"mail*", "email", "sms"}
	// a column that may be its table's key
	naturalKeys = catalog.List{"name", "key", "code", "slug", "hash"}
	// a type whose writes a transaction can roll back
	databases = catalog.List{"sql", "db", "database"}
	// an option that makes a second creation find the first
	upserts = catalog.List{"upsert", "get or create", "if not exists", "exist ok", "overwrite"}
	// a call that gives a request its key, if the rest of its name is a key's
	keySetters = catalog.List{"with", "set"}
	// a call that puts a fixed question to a person
	askers = catalog.List{"prompt", "confirm", "ask"}
	// what paces the calls that go through it, and the methods by which it does
	limiters, admitters = catalog.List{"limiter", "ratelimiter", "throttler"}, catalog.List{"accept", "acquire", "admit", "block", "reserve"}
	// the ending of a name that looks a payment or an order up, or that has only borrowed the word
	lookups = catalog.List{"status", "state", "history", "exists", "fee", "fees", "address", "list", "info", "detail*", "count", "by id", "limit*",
		"quote", "rate", "rates", "balance", "url", "leader", "leadership", "ownership"}
	// a call with no arguments that makes a new ID
	generators = catalog.List{"new id", "new uuid", "new key", "generate id", "generate uuid", "generate key", "next id"}
	// a test for a thing that exists already
	conflicts = catalog.List{"is conflict", "is already exists", "is conflict error", "is already exists error"}
	// the last word of a key
	keyNouns = catalog.List{"key", "id", "token"}
	// a function that runs its callback more than once
	repeaters = catalog.List{"walk*", "each", "range", "list*", "page*", "iterate", "retry*"}
	// a method that rewinds or refills a reader
	rewinders = catalog.List{"seek", "reset", "rewind", "write*", "encode", "truncate", "read from"}
	// a function that wraps an error
	wrappers = catalog.List{"wrap*", "annotate*", "with*", "trace", "append", "combine", "err*", "new"}
	// a function that makes one
	errorMakers = catalog.List{"new*", "err*"}
	// the qualifier of such a function
	errorQualifiers = catalog.List{"err", "errs", "error*", "errdefs", "xerrors", "apierrors", "kerrors"}
	// what an iterator of attempts yields, unlike one of items
	attemptTypes = catalog.List{"attempt*", "retry", "time", "duration"}
	// a method that sends any request, and the type of one that serves a single resource
	requesters       = catalog.List{"do", "do request", "send", "request", "get", "head", "post", "post form", "put", "patch", "execute", "fetch", "call"}
	resourceServices = catalog.List{"service", "api"}
	// an error or a message about a rate limit
	rateLimits = catalog.List{"rate limit*", "ratelimit*", "too many requests", "throttl*"}
	// a header that says when to come back
	retryAfterHeaders = catalog.List{"retry after", "retryafter", "ratelimit reset*", "rate limit reset*"}
	// a type or a function that only records
	recorders = catalog.List{"log", "logs", "logf", "logln", "logger", "logging", "metric", "metrics", "telemetry", "trace", "tracer", "span", "stats", "statsd"}
	// a function that writes a line of a log
	logLevels = catalog.List{"debug", "debugf", "debugln", "debugw", "info", "infof", "infoln", "infow", "warn*", "error", "errorf", "errorln", "errorw",
		"tracef", "print", "printf", "println"}
	// one that sleeps, whatever else its name says
	sleepers = catalog.List{"sleep*", "wait", "backoff", "back off"}
	// what the name of a pause may say besides
	pauseDetails = catalog.List{"n", "for", "with", "context", "ctx", "and", "or", "before", "between", "next", "retry", "attempt*", "jitter", "time",
		"duration", "random", "rate", "do", "exponential", "apply", "until", "cancel*", "done", "func", "fn", "f"}
	// one that takes the next item only if its name says no more than that
	takers, itemNouns = catalog.List{"take"}, catalog.List{"next", "one", "item", "first", "job", "task", "message", "batch"}
	// one that does something to a session or a stream, rather than running it
	handlers = catalog.List{"save", "store", "put", "write", "persist", "insert", "upsert", "refresh", "renew", "close", "end", "revoke", "validate",
		"verify", "send", "record", "remove", "upload", "publish", "extend", "expire", "invalidate"}
	// the ending of one that runs until shutdown, whatever it does meanwhile
	loopNouns = catalog.List{"loop", "pump"}
	// one that never returns
	fatal = catalog.List{"fatal*"}
	// a function that does not return
	exiters = catalog.List{"fatal*", "panic*", "exit", "exitf", "exitln", "flush and exit"}
	// a message that says that something is not there yet
	notYet = catalog.List{"yet", "not ready", "not found", "not up", "still pending", "still in progress", "to be ready", "to become", "to come up"}
	// one that says that something is waited for, unless that is the next attempt
	awaiting, nextAttempt = catalog.List{"waiting for", "wait for"}, catalog.List{"before", "next", "for retry", "for backoff", "second*", "response", "rate limit*"}
	// a final one that says that time has run out
	timedOut = catalog.List{"timed out", "timeout"}
	// one that says what never came
	missing = catalog.List{"could not find", "not found", "never", "still", "no available", "not available", "not in sync", "did not appear"}
	// one that says that the attempts are over
	concessions = catalog.List{"giving up", "gave up", "default", "fallback", "falling back"}
	// one that owns up to a failure
	admissions = slices.Concat(concessions, timedOut, catalog.List{"fail*", "unable", "could not", "couldn t", "cannot", "can t"})
	// one that, within the loop, says what is done instead
	givingUp = slices.Concat(concessions, catalog.List{"using", "skip*", "without", "ignor*"})
	// a function that waits for something
	waiters = catalog.List{"wait for", "wait until", "await"}
	// a function that only insists on success, though it says "until"
	insisting = catalog.List{"until succe*", "until ok", "until no error"}
	// one that never gives up
	forEver = catalog.List{"forever", "for ever", "infinite*", "indefinite*", "endless*", "unlimited", "insist*", "until succe*"}
	// a call that gets new credentials
	renewals = catalog.List{"refresh*", "renew*", "login", "log in", "relogin", "reauth*", "auth*", "token"}
	// one that does nothing else
	renewers = catalog.List{"refresh", "renew", "login", "relogin", "reauth*", "authenticate", "token", "get token", "get access token", "ensure token", "ensure auth*"}
	// one that makes a connection, and what it makes
	openers, connections = catalog.List{"new", "create", "open", "start", "init", "establish", "setup", "recreate"}, catalog.List{"client", "conn", "connection", "session"}
	// the first argument of one that dials
	networks = []string{"tcp", "tcp4", "tcp6", "unix"}
	// one that is named for connecting
	connectors = catalog.List{"connect", "reconnect", "dial", "redial"}
	// one that makes a lost connection again, or a message that says so
	reconnections = catalog.List{"reconnect*", "redial*"}
	// one that blocks until a peer sends or connects
	receivers = catalog.List{"accept", "read from", "read msg", "read message", "recv*", "receive"}
	// a function that says whether something is so
	questions = catalog.List{"is", "has", "must have", "must be"}
	// what it asks, if a failure means no
	availability = catalog.List{"available", "up", "alive", "running", "online", "responding"}
	// a message about something that another holds
	locks = catalog.List{"lock", "lockfile", "lease"}
	// a function that runs a subprocess, whatever stands between the two words
	executors, commandNouns = catalog.List{"run", "exec", "execute"}, catalog.List{"cmd", "command"}
	// one that removes something
	removers = catalog.List{"remove", "unlink"}
	// one whose every attempt goes to another server, or with another key
	failovers = catalog.List{"failover", "fail over"}
	// a func value that yields results, unlike a broker's method of that name
	producers = catalog.List{"produce"}
	// a transaction
	transactionWords = catalog.List{"tx", "txn", "transact*"}
	// the methods by which a response says how it went
	successWords, failureWords = catalog.List{"success", "ok"}, catalog.List{"error", "failure"}
	// a type that may carry a retry's settings
	settingTypes = catalog.List{"backoff", "back off", "option*", "strategy", "policy", "retrier", "config", "classifier"}
)
