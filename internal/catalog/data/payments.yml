libraries:
  # The SDK's own key is made per call, and protects only its own retries.
  - name: Stripe
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*]
    reach: remote
    calls:
      - names: [v1ChargeService.Create, v1PaymentIntentService.Create, v1PaymentIntentService.Confirm, v1PaymentIntentService.IncrementAuthorization,
          v1ClimateOrderService.Create]
        effect: write
        harm: charge twice
        key: &stripeKey {field: IdempotencyKey, setter: SetIdempotencyKey}
      - {names: [v1RefundService.Create, v1FeeRefundService.Create, v1CreditNoteService.Create], effect: write, harm: refund twice, key: *stripeKey}
      - names: [v1Transfer*Service.Create, v1PayoutService.Create, v1TopupService.Create, v1TreasuryOutbound*Service.Create, v1CustomerBalanceTransactionService.Create,
          v1TreasuryInboundTransferService.Create, v1BillingCreditGrantService.Create]
        effect: write
        harm: move the money twice
        key: *stripeKey
      - names: [v1SubscriptionService.Create, v1SubscriptionScheduleService.Create, v1InvoiceService.Create, v1InvoiceService.AddLines, v1InvoiceItemService.Create]
        effect: write
        harm: bill twice
        key: *stripeKey
      - {names: [v1InvoiceService.SendInvoice], effect: write, harm: send the email twice, key: *stripeKey}
      - {names: [v*BillingMeterEventService.Create], effect: write, harm: bill twice, unless: [Identifier], key: *stripeKey}
      - {names: [v1CustomerService.Create, v1AccountService.Create, v1PersonService.Create, v1PriceService.Create, v1PaymentLinkService.Create, v1QuoteService.Create,
          v1IssuingCardService.Create, v1IssuingCardholderService.Create, v1WebhookEndpointService.Create], effect: write, harm: create a duplicate, key: *stripeKey}
      - {names: [v1ProductService.Create, v1CouponService.Create, v1PlanService.Create], effect: write, harm: create a duplicate, unless: [ID], key: *stripeKey}
      - {names: [v*Service.Retrieve*, v*Service.List*, v*Service.Search], effect: read}
      - {names: [v*Service.Update*, v*Service.Delete*, v*Service.Cancel], effect: idempotent}
      - {names: [Params.SetIdempotencyKey], reach: pure, keyFrom: 1}
      - {names: [NewIdempotencyKey], reach: pure, effect: fresh}
      - {names: ["*", "*.UnmarshalJSON", "*.MarshalJSON"], reach: pure}
    errors:
      - {names: [Error], status: HTTPStatusCode}
      - {names: [CardError], class: business}
      - {names: [InvalidRequestError], matches: ["400", "401", "403", "404", "422"]}
      - {names: [IdempotencyError], class: permanent}
      - {names: [APIError], matches: ["500", "502", "503", "504"]}
    retry:
      builtIn: true
      defaults: {retries: "2"}
      fields:
        - {names: [BackendConfig.MaxNetworkRetries], sets: {retries: $1}}
      on: [timeout, reset, refused]

  - name: Stripe, charges by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/charge, github.com/stripe/stripe-go/v*/paymentintent]
    calls:
      - {names: [New, Client.New, Confirm, Client.Confirm, IncrementAuthorization, Client.IncrementAuthorization], effect: write, harm: charge twice, key: *stripeKey}

  - name: Stripe, refunds by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/*refund, github.com/stripe/stripe-go/v*/creditnote]
    calls:
      - {names: [New, Client.New], effect: write, harm: refund twice, key: *stripeKey}

  - name: Stripe, transfers by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/transfer*, github.com/stripe/stripe-go/v*/payout, github.com/stripe/stripe-go/v*/topup,
      github.com/stripe/stripe-go/v*/treasury/outbound*, github.com/stripe/stripe-go/v*/customerbalancetransaction,
      github.com/stripe/stripe-go/v*/treasury/inboundtransfer, github.com/stripe/stripe-go/v*/billing/creditgrant]
    calls:
      - {names: [New, Client.New], effect: write, harm: move the money twice, key: *stripeKey}

  - name: Stripe, billing by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/subscription, github.com/stripe/stripe-go/v*/invoice, github.com/stripe/stripe-go/v*/invoiceitem,
      github.com/stripe/stripe-go/v*/billing/meterevent, github.com/stripe/stripe-go/v*/subscriptionschedule]
    calls:
      - {names: [New, Client.New, AddLines, Client.AddLines], effect: write, harm: bill twice, unless: [Identifier], key: *stripeKey}
      - {names: [SendInvoice, Client.SendInvoice], effect: write, harm: send the email twice, key: *stripeKey}

  - name: Stripe, customers by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/customer, github.com/stripe/stripe-go/v*/account, github.com/stripe/stripe-go/v*/price,
      github.com/stripe/stripe-go/v*/paymentlink, github.com/stripe/stripe-go/v*/quote, github.com/stripe/stripe-go/v*/issuing/card*]
    calls:
      - {names: [New, Client.New], effect: write, harm: create a duplicate, key: *stripeKey}

  - name: Stripe, webhooks
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/webhook, github.com/stripe/stripe-go/v*/form]
    reach: pure

  - name: Stripe, other calls by package
    module: github.com/stripe/stripe-go/v85
    packages: [github.com/stripe/stripe-go/v*/*/...]
    reach: remote
    calls:
      - {names: [Get*, List*, Search, Client.Get*, Client.List*, Client.Search, "*Iter.*"], effect: read}
      - {names: [Update*, Del*, Cancel, Client.Update*, Client.Del*, Client.Cancel], effect: idempotent}
    retry: {builtIn: true, defaults: {retries: "2"}, on: [timeout, reset, refused]}

  # Before v1.12.1, the SDK makes a new key on each call and the caller cannot set it.
  - name: Mercado Pago, payments
    module: github.com/mercadopago/sdk-go
    packages: [github.com/mercadopago/sdk-go/pkg/payment, github.com/mercadopago/sdk-go/pkg/order]
    versions: &noKeyYet {before: v1.12.1}
    calls:
      - {names: [Client.Create, Client.CreateTransaction], effect: write, harm: charge twice, key: {none: true}}
      - {names: [Client.Refund], effect: write, harm: refund twice, key: {none: true}}

  - name: Mercado Pago, refunds
    module: github.com/mercadopago/sdk-go
    packages: [github.com/mercadopago/sdk-go/pkg/refund]
    versions: *noKeyYet
    calls:
      - {names: [Client.Create*], effect: write, harm: refund twice, key: {none: true}}

  - name: Mercado Pago
    module: github.com/mercadopago/sdk-go
    packages: [github.com/mercadopago/sdk-go/pkg/...]
    reach: remote
    calls:
      - {names: [Client.Get*, Client.List*, Client.Search], effect: read}
      - {names: [Client.Update*, Client.Delete*, Client.Cancel], effect: idempotent}
      - {names: [New], reach: pure}
    retry:
      builtIn: true
      defaults: {retries: "3"}
      options:
        - {names: [WithHTTPClient], sets: {retries: "0"}}
      on: [timeout, reset, refused, "500", "502", "503", "504"]

  - name: Binance
    module: github.com/adshao/go-binance/v2
    packages: [github.com/adshao/go-binance/v2/...]
    reach: remote
    calls:
      - {names: [CreateOrderService.Do, CreateMarginOrderService.Do], effect: write, harm: place the order twice, key: {setter: NewClientOrderID}}
      - {names: [CreateOrderService.NewClientOrderID, CreateMarginOrderService.NewClientOrderID], reach: pure, keyFrom: 1}
      - {names: [Get*Service.Do, List*Service.Do], effect: read}
      - {names: [PingService.Do], effect: probe}
    errors:
      # Its Code is the exchange's own number.
      - {names: [APIError], matches: ["400", "401", "403", "404", "409", "422", "429", "500", "502", "503", "504"]}

# Stripe's error types are strings to the code that compares them.
words:
  business: [card error]
  permanent: [idempotency error]
