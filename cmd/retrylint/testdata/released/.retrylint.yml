version: 1
profile: default
rules:
  deafsleep: true
  losterror: false
exclude:
  - legacy
tests: false
generated: false
policy: retry-policy.json
writes:
  - func: example.com/shop/shop.Ledger.Settle
    keyArg: 3
    harm: settle twice
idempotent:
  - example.com/shop/shop.Ledger.Refund
errors:
  business: [example.com/shop/shop.ErrFrozen]
helpers:
  - func: example.com/shop/shop.Retrier.Do
    op: 2
    attemptsArg: 1
    retriesAll: true
