# How Go code customarily names things. Unlike the lists of words.yml, which speak of a team's own domain,
# these are the same everywhere, so no setting extends them. Package guess reads them.

# a counter that plainly counts retries, and no other passes
retryWords: [retry, retries]

# a counter of failures
failureCounters: [fail*, count, err*]

# a payment that a customer is charged for
charges: [charge, capture, pay, payment]

# a path that serves every operation, so that only its callers tell which
multiplexers: [graphql, rpc, rpcclient, jsonrpc]

# a function that changes a thing that exists
setters: [set, update, cancel, delete, modify, amend, patch]

# the setters whose object is the rest of their name
amenders: [set, update]

# a function that makes a new thing
creators: [create, add, append, insert, submit]

# one that adds to a thing
accumulators: [create, add, append, insert, submit, incr*, decr*, adjust, bump, extend, reserve, consume, redeem,
  spend, deduct, toggle]

# a service at which a request sent twice leaves nothing twice: a model, or a store of time series
effectless: [llm, openai, open ai, anthropic, claude, gemini, ollama, embed*, rerank*, completion*, remotewrite,
  remote write]

# a function that reports something
senders: [send, report, record, emit, push, deliver, trigger, schedule, place, open]

# the ending of one that only speaks HTTP
protocol: [request, req, post, http, json]

# a function that reports something, where a client's methods put the noun first
sendings: [message send, message create, mail send]

# what is published by putting it in its place, unlike a message
artifacts: [build, artifact*, package, image, chart, version, release, volume, port, service, config, key, site, page,
  transaction, tx, function, layer]

# a type whose Send writes a frame, and no message to a person
wires: [stream*, conn, socket, transport, encoder, peer]

# what may be a message to a person
notices: [mail*, email, sms, message, notifi*]

# what plainly is one
mail: [mail*, email, sms]

# a type whose writes a transaction can roll back
databases: [sql, db, database]

# an option that makes a second creation find the first
upserts: [upsert, get or create, if not exists, exist ok, overwrite]

# a call that gives a request its key, if the rest of its name is a key's
keySetters: [with, set]

# a call that puts a fixed question to a person
askers: [prompt, confirm, ask]

# what paces the calls that go through it, and the methods by which it does
limiters: [limiter, ratelimiter, throttler]
admitters: [accept, acquire, admit, block, reserve]

# a call with no arguments that makes a new ID
generators: [new id, new uuid, new key, generate id, generate uuid, generate key, next id]

# a test for a thing that exists already
conflicts: [is conflict, is already exists, is conflict error, is already exists error]

# the last word of a key
keyNouns: [key, id, token]

# a function that runs its callback more than once
repeaters: [walk*, each, range, list*, page*, iterate, retry*]

# a method that rewinds or refills a reader
rewinders: [seek, reset, rewind, write*, encode, truncate, read from]

# a function that wraps an error
wrappers: [wrap*, annotate*, with*, trace, append, combine, err*, new]

# a function that makes one
errorMakers: [new*, err*]

# the qualifier of such a function
errorQualifiers: [err, errs, error*, errdefs, xerrors, apierrors, kerrors]

# what an iterator of attempts yields, unlike one of items
attemptTypes: [attempt*, retry, time, duration]

# a method that sends any request, and the type of one that serves a single resource
requesters: [do, do request, send, request, get, head, post, post form, put, patch, execute, fetch, call]
resourceServices: [service, api]

# an error or a message about a rate limit
rateLimits: [rate limit*, ratelimit*, too many requests, throttl*]

# a header that says when to come back
retryAfterHeaders: [retry after, retryafter, ratelimit reset*, rate limit reset*]

# a type or a function that only records
recorders: [log, logs, logf, logln, logger, logging, metric, metrics, telemetry, trace, tracer, span, stats, statsd]

# one that sleeps, whatever else its name says
sleepers: [sleep*, wait, backoff, back off]

# one that takes the next item only if its name says no more than that
takers: [take]
itemNouns: [next, one, item, first, job, task, message, batch]

# the ending of one that runs until shutdown, whatever it does meanwhile
loopNouns: [loop, pump]

# one that never returns
fatal: [fatal*]

# a function that does not return
exiters: [fatal*, panic*, exit, exitf, exitln, flush and exit]

# a message that says that something is not there yet
notYet: [yet, not ready, not found, not up, still pending, still in progress, to be ready, to become, to come up]

# one that says that something is waited for, unless that is the next attempt
awaiting: [waiting for, wait for]
nextAttempt: [before, next, for retry, for backoff, second*, response, rate limit*]

# one that owns up to a failure
admissions: [giving up, gave up, default, fallback, falling back, timed out, timeout, fail*, unable, could not,
  couldn t, cannot, can t]

# one that, within the loop, says what is done instead
givingUp: [giving up, gave up, default, fallback, falling back, using, skip*, without, ignor*]

# a function that only insists on success, though it says "until"
insisting: [until succe*, until ok, until no error]

# one that never gives up
forEver: [forever, for ever, infinite*, indefinite*, endless*, unlimited, insist*, until succe*]

# a call that gets new credentials
renewals: [refresh*, renew*, login, log in, relogin, reauth*, auth*, token]

# one that does nothing else
renewers: [refresh, renew, login, relogin, reauth*, authenticate, token, get token, get access token, ensure token,
  ensure auth*]

# one that makes a connection, and what it makes
openers: [new, create, open, start, init, establish, setup, recreate]
connections: [client, conn, connection, session]

# the first argument of one that dials
networks: [tcp, tcp4, tcp6, unix]

# one that makes a lost connection again, or a message that says so
reconnections: [reconnect*, redial*]

# one that blocks until a peer sends or connects
receivers: [accept, read from, read msg, read message, recv*, receive]

# a function that says whether something is so
questions: [is, has, must have, must be]

# what it asks, if a failure means no
availability: [available, up, alive, running, online, responding]

# a message about something that another holds
locks: [lock, lockfile, lease]

# a function that runs a subprocess, whatever stands between the two words
executors: [run, exec, execute]
commandNouns: [cmd, command]

# one that removes something
removers: [remove, unlink]

# one whose every attempt goes to another server, or with another key
failovers: [failover, fail over]

# a func value that yields results, unlike a broker's method of that name
producers: [produce]

# a transaction
transactionWords: [tx, txn, transact*]

# the methods by which a response says how it went
successWords: [success, ok]
failureWords: [error, failure]

# a type that may carry a retry's settings
settingTypes: [backoff, back off, option*, strategy, policy, retrier, config, classifier]

# the ending of a name that looks a payment or an order up, or that has only borrowed the word
lookups: [status, state, history, exists, fee, fees, address, list, info, detail*, count, by id, limit*, quote, rate,
  rates, balance, url, leader, leadership, ownership]

# a function that writes a line of a log
logLevels: [debug, debugf, debugln, debugw, info, infof, infoln, infow, warn*, error, errorf, errorln, errorw, tracef,
  print, printf, println]

# what the name of a pause may say besides
pauseDetails: [n, for, with, context, ctx, and, or, before, between, next, retry, attempt*, jitter, time, duration,
  random, rate, do, exponential, apply, until, cancel*, done, func, fn, f]

# a function that does something to a session or a stream, rather than running it
handlers: [save, store, put, write, persist, insert, upsert, refresh, renew, close, end, revoke, validate, verify,
  send, record, remove, upload, publish, extend, expire, invalidate]
