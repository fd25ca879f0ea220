# How Go code customarily names the parts of a request and of its answer. Package guess reads these lists.

# a field or a getter, in one word, that holds an HTTP status
statusMembers: [status, statuscode, httpstatus, httpstatuscode, httpcode, code]

# the words of a function that says how it talks to a server, and not what about
plumbing: [do, post, patch, send, request, req, call, invoke, exec*, perform, make, run, try, attempt, once, one, single,
  retry*, retries, with, and, backoff, http, json, api, rest, raw, internal, inner, impl, round, trip, client, context, ctx,
  body, data, form, payload, response, resp, handle, process, submit, signed, authed, authenticated, authorized, timeout, to,
  url, server, func, fn]

# a parameter that says where a request goes
addresses: [url, uri, path, endpoint, route, addr, address, target]

# a verb that only looks, and is no noun as "check" and "view" are
queryVerbs: [get, list, fetch, find, read, lookup, look up, describe, search, query, retrieve, download]

# by itself, a verb that puts a thing that exists into a state
stateVerbs: [activate, deactivate, reactivate, hold, open, reopen, reschedule, reject, approve, archive, unarchive,
  suspend, unsuspend]

# a verb whose every request is carried out anew
actions: [restart, reboot, trigger, dispatch, adjust, incr*, decr*, invite]

# the last part of a path that takes money, if an earlier part says that it is about money
moneyVerbs: [authoriz*, authoris*, capture*]
moneyNouns: [payment*, charge*, card, cards, transaction*]

# the ending of a name that looks an amount up, unless it starts with a verb that is seldom a noun
amounts: [fee, fees, balance]
payingVerbs: [charge, pay, refund, debit]

# a message to a program, which must expect to get one twice
relays: [publish, produce, enqueue, notify]

# a message that is left on a page, and sent to nobody
remarks: [comment]

# a message to another team's server
hooks: [webhook*, web hook*]

# the ending of a header by which a receiver recognizes a repeated delivery
deliveryHeaders: [delivery, delivery id, delivery uuid, webhook id, svix id, event id, event uuid, ce id, message id]

# someone or something that a write refers to, and does not create
parties: [customer, user, account, recipient, sender, payer, payee, owner, author, parent, merchant, tenant, member,
  buyer, seller, card, source, destination, from, to, chat, channel, project, organization, org]

# a column that is likely to be unique
uniqueColumns: [key, slug, hash, digest, token]

# what keeps rows, and so takes part in the transaction that is open
stores: [repo, repos, repository, store, stores, storage, dao, queries, querier, outbox, model, models, ledger]

# an operation that, within a transaction, most likely writes a row, and what it is called on if it does not
bookkeeping: [debit, credit, deposit, withdraw, transfer, create, top up, book, enqueue]
gateways: [gateway, client, provider, api, bank, processor, acquirer]

# a function that rewinds the reader that it is given
seekers: [rewind, seek, reset]
