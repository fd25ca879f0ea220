rules: {blindretry: false, losterror: false}
writes:
  - {func: example.com/src/configured/pay.Ledger.Settle, keyArg: 2, harm: settle twice}
  - {func: example.com/src/configured/pay.Ledger.Book, keyField: Ticket}
  - {func: example.com/src/configured/pay.Note}
idempotent: [example.com/src/configured/pay.Ledger.Refund]
errors:
  business: [example.com/src/configured/pay.ErrHeld]
helpers:
  - {func: example.com/src/configured/pay.Runner.Again, op: 2, attemptsArg: 1, retriesAll: true}
  - {func: example.com/src/configured/pay.Runner.Maybe, op: 1}
catalog:
  words:
    business: [kyc]
    payments: [remit]
