# Phrases are lower-case words. A final * stands for any ending of the last word.
words:
  transient: [rate limit*, rate limit exceeded, ratelimit*, too many requests, throttl*, slow down, overload*, busy,
    connection refused, conn refused, dial, no such host, unreachable, try again, not connected, no leader, not leader,
    m limit exceeded, request limit exceeded, api limit exceeded, throughput exceeded, resource exhausted, quota exceeded, circuit open, maintenance,
    insufficient capacity, insufficient resources, insufficient replicas]
  ambiguous: [timeout, timed out, time out, deadline, deadline exceeded, unavailable, temporary, temporarily, transient, retryable,
    retriable, should retry, can retry, recoverable, connection reset, broken pipe, eof, network, connection error, connection fail*,
    invalid connection, bad connection, connection closed,
    connection lost, server error, internal server, bad gateway, gateway, "5xx"]
  permanent: [unauthorized, unauthorised, unauthenticated, forbidden, permission, access denied, invalid, bad request,
    malformed, undecodable, decod*, unmarshal*, validation, unprocessable, unsupported, not supported, permanent, fatal, non retryable, not retryable,
    non retriable, nonretryable, unrecoverable, non recoverable, auth failed, authentication]
  business: [insufficient, declined, limit exceeded, card expired, expired card, out of stock, sold out, overdraft, fraud*,
    account closed, account frozen, account suspended, business validation, payment required, no funds]
  contention: [conflict*, concurrent, contention, serialization, serialize, deadlock*, optimistic, stale, version mismatch,
    locked, lock held, lock timeout, in use, already exists, exists, exist, duplicate, unique, collision, interrupted, eintr, eagain, ebusy,
    would block, too small, short buffer, bad conn, aborted, modified, "40001", 40p01, tx failed, restart transaction, busy file,
    resource busy, file busy, database busy, sqlite busy, cas]
  absent: [not found, notfound, not exist, no such, no rows, not ready, not yet, pending, in progress, starting, not running,
    missing, noent, empty, "* state", invalid status]

  keys: [idempoten*, client token, client request token, deduplication id, dedup id, dedup key, dedupe key, dedupe id,
    deduplication key, pay pal request id, paypal request id, repeatability request id, retry key, unique transaction id,
    nats msg id, client order id, cl ord id, client oid, order link id, cloid, client msg id, client message id]
  identities: [id, ids, uuid, uid, guid, ref, reference, reference id, external id, external ref*, request id, sequence, seq,
    sequence number, seq no, seq num, offset, txn id, tx id, transaction id, event id, message id, msg id, delivery id,
    operation id, out trade no, merchant reference, payment hash, payment request, bolt11]

  payments: [charge, transfer, refund, pay, payout, withdraw, deposit, debit, credit, capture payment, create charge,
    create payment, create transfer, create refund, create payout, make payment, process payment, process refund, send payment,
    submit payment, issue refund, send money, send funds, top up, disburse, execute payment, execute transfer, post transfer,
    authorize payment, authorize charge, authorize card, capture charge, capture funds, settle payment, create settlement,
    create withdrawal, create deposit]
  orders: [submit order, place order, create order, send order, place limit order, place market order, buy, sell, purchase,
    book, create booking, create reservation]
  messages: [send email, send mail, send sms, send message, send msg, send notification, send push, send text, send media,
    send invoice, send receipt, send alert, post message, post comment, create comment, publish, produce, enqueue, notify]
  reads: [get, list, fetch, find, read, load, lookup, look up, describe, search, query, count, show, retrieve, download, head,
    check, has, is, exists, scan, select, resolve, inspect, view]
  harmless: [search, query, queries, graphql, gql, lookup, find, list, get, fetch, read, load, describe, info, status, check, verify,
    validate, preview, estimate, quote, simulate, count, filter, resolve, rpc, jsonrpc, introspect, scan, detect, evaluate, poll,
    login, logout, signin, sign in, auth, authenticate, authorize, oauth*, token, tokens, credential*, session, refresh, sign, oidc,
    completion*, complete, chat, embed*, generate, generation*, tts, speech, inference, infer, predict, rerank, translate, transcri*, classify, moderations, llm, tokenize,
    upload*, blob*, put, chunk*, set, update, upsert, cancel, start, stop, pause, resume, heartbeat, ping, health*, enable, disable,
    delete, remove, expire, close, finish*, ack, acknowledge, accept, acquire, release, connect, disconnect, register, unregister, deregister,
    sync, reload, renew, lock, unlock, mark, configure, config, settings, state, exists, download, subscribe, unsubscribe, revoke,
    move, rename, copy, mkdir, make dir, create dir*, create folder, dir, directory, folder, keys, export, detail, details, meta, metadata, qry, labels, tags, stream]
  probes: [ping, up, readyz, livez, dial, connect, reconnect, health*, ready, readiness, alive, liveness, probe, check health, check url, check service, check conn*, check ready,
    check status, stat, poll, lock, try lock, acquire, listen]
  commands: [run cmd, run command, exec cmd, exec command, exe command, execute cmd, execute command, combined output, unmount, umount, purge]
  waits: [wait, waiting, waiter, await, awaiting, poll, polls, polling, poller, "* until", ready, readiness, health*, eventually, reachable, connectivity,
    transaction receipt]
  sessions: [watch*, serve, listen and serve, stream, subscribe, consume, run loop, loop, session, tail, follow, supervise, pump]
  items: [next, receive, recv, accept, pop, dequeue, read line, readline, read string, read message, read bytes, read rune, read byte,
    fetch message, scan, scanln, scanf, prompt, ask, read password, take, pick, shift, rotate, choose]
  prompts: [readline, read password, confirm prompt, ask confirm*, ask for confirm*, prompt confirm*, prompt yes no]
  pauses: [sleep*, wait, pause, delay, backoff, back off, throttle, limit, take, rest, nap, cooldown, cool down, tick, after, gosched, yield]
  logs: [log*, print*, fprint*, debug*, info*, warn*, error, errorf, errorw, errorln, error context, trace*, msg, msgf, err, with*,
    record*, observe, inc, add, emit, span, event, metric*, str, int, dur, string, any]
  counters: [attempt*, retry, retries, try, tries]
