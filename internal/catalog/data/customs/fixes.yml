# How the code that fixes build on is customarily named, and what its comments and log lines say.

# predicates and markers of errors
againWords: [transient, temporary, retryable, retriable, recoverable, retry, retrying]
stopWords: [permanent, fatal, terminal, unrecoverable, nonretryable, non retryable, no retry, stop, abort]
negationWords: [non, not, no, dont, never]
timeoutWords: [timeout, deadline, temporary]

# errors: those that say "not found", those whose "invalid" is about a passing state, and what overrules that
missingWords: [not found, notfound, not exist, no such]
garbledWords: [conn, response, checksum]
finalWords: [non, not, nonretryable, unrecoverable, permanent]

# error types whose number is an exit code, and those whose number is an HTTP status
processErrorTypes: [exit, process, command, cmd, signal]
serverErrorTypes: [status, http, api, response, request, server, service, client, upstream, gateway]

# functions that only log, and those that release something
logFunctions: [log, logf, logln, print*, trace, tracef, debug*, info, infof, infow, infoln, warn, warnf, warnw, warnln, warning*,
  error, errorf, errorw, errorln]
releaseFunctions: [unlock, r unlock, close, rollback, release, done]

# functions that fail by a panic
panickingPrefixes: [must]

# log lines that promise another attempt, and comments that want no end to them
announcements: [retry, retrying, be retried, again, next attempt, backing off]
foreverWords: [forever, for ever, indefinite*, infinite*, endless*, unlimited, until, never give up, on purpose]

# messages and names which say that the attempts have run out
exhaustionWords: [attempts, retries, tries, times, exhausted, max retry, max attempt, retry limit, maximum]

# comments by which a refusal may clear, and names of work that takes as long as someone else does
settlingWords: [eventual*, propagat*, not yet, not ready, replication lag, to appear, become available, becomes available]
patientWords: [lock, acquire, lease, leader, elect*, wait*, await, ready, start up, startup, warm*]

# calls by which the next attempt goes elsewhere
rotationWords: [next, pick*, choose, rotate, failover, fail over, round robin, random, shuffle, borrow, evict, unusable, leader, redirect,
  switch]

# last parts of a path under which a POST does no harm twice, though they are plurals
telemetryPaths: [metrics, logs, traces, spans, stats, series, samples, alerts, heartbeats, status, statuses, settings, results]

# a package's constant for the number of attempts
limitConstants: [max attempts, max retries, max tries, default max attempts, default max retries]

# a helper's setting for its first pause, and its settings that are not
firstPauseSettings: [interval, base, initial]
otherDurationSettings: [max*, cap, limit, timeout, deadline, jitter]

# the endings of the name of a number that lacks its unit
secondSuffixes: ['* seconds', '* secs', '* sec']
millisecondSuffixes: ['* milliseconds', '* millis', '* ms']

# idempotency keys: what follows a function's name in its keyed variant, what makes one, and a label of the attempt in one
keyedVariantWords: [with, key, keyed, once, as, idempoten*]
keyMakerVerbs: [new, generate, random]
attemptLabels: [attempt, retry, try]

# parameters of a request
headerParameters: [header*, hdr*]
addressParameters: [url]
