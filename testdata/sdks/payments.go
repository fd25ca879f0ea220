package sdks

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/mercadopago/sdk-go/pkg/payment"
	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/refund"
)

func StripeCharge(ctx context.Context, sc *stripe.Client) error {
	params := &stripe.PaymentIntentCreateParams{Amount: stripe.Int64(100)}
	return try(2, func() error { return errOf(sc.V1PaymentIntents.Create(ctx, params)) }) // want "unkeyedwrite: charge twice"
}

func StripeChargeFreshKey(ctx context.Context, sc *stripe.Client) error {
	return try(2, func() error { // want "freshkey"
		params := &stripe.PaymentIntentCreateParams{Amount: stripe.Int64(100)}
		params.SetIdempotencyKey(stripe.NewIdempotencyKey())
		return errOf(sc.V1PaymentIntents.Create(ctx, params))
	})
}

func StripeChargeWithKey(ctx context.Context, sc *stripe.Client) error {
	params := &stripe.PaymentIntentCreateParams{Amount: stripe.Int64(100)}
	params.SetIdempotencyKey(uuid.NewString())
	return try(2, func() error { return errOf(sc.V1PaymentIntents.Create(ctx, params)) })
}

func StripeRefund(charge string) error {
	return try(2, func() error { return errOf(refund.New(&stripe.RefundParams{Charge: &charge})) }) // want "unkeyedwrite: refund twice"
}

func StripeRefundWithKey(charge string) error {
	params := &stripe.RefundParams{Params: stripe.Params{IdempotencyKey: stripe.String("refund-" + charge)}, Charge: &charge}
	return try(2, func() error { return errOf(refund.New(params)) })
}

func StripeReadOften(ctx context.Context, sc *stripe.Client, id string) error {
	return try(5, func() error { return errOf(sc.V1Charges.Retrieve(ctx, id, nil)) }) // want "nestedretry: 5 × 3"
}

func StripeRetriesDeclines(ctx context.Context, sc *stripe.Client, params *stripe.ChargeCreateParams, key string) (err error) {
	params.SetIdempotencyKey(key)
	for range 3 { // want "permanentretry"
		var failure *stripe.Error
		if _, err = sc.V1Charges.Create(ctx, params); !errors.As(err, &failure) || failure.Type != stripe.ErrorTypeCard {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StripeRetriesServerErrors(ctx context.Context, sc *stripe.Client, params *stripe.ChargeCreateParams, key string) (err error) {
	params.SetIdempotencyKey(key)
	for range 3 {
		var failure *stripe.Error
		if _, err = sc.V1Charges.Create(ctx, params); !errors.As(err, &failure) || failure.Type != stripe.ErrorTypeAPI {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func MercadoPagoCharge(ctx context.Context, c payment.Client) error {
	return try(2, func() error { return errOf(c.Create(ctx, payment.Request{TransactionAmount: 100})) }) // want "unkeyedwrite: takes no idempotency key"
}

func MercadoPagoRead(ctx context.Context, c payment.Client, id int) error {
	return try(2, func() error { return errOf(c.Get(ctx, id)) })
}
