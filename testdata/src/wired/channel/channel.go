// Package channel calls stubs over connections that are set up to retry.
package channel

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const config = `{"methodConfig": [
	{"name": [{"service": "ferry.Purser"}], "retryPolicy": {"maxAttempts": 3, "initialBackoff": "0.2s",
		"maxBackoff": "2s", "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE"]}},
	{"name": [{"service": "ferry.Purser", "method": "Charge"}], "timeout": "5s"}]}`

type Configured struct{ purser PurserClient }

func NewConfigured(addr string) (*Configured, error) {
	conn, err := grpc.NewClient(addr, grpc.WithDefaultServiceConfig(config))
	if err != nil {
		return nil, err
	}
	return &Configured{NewPurserClient(conn)}, nil
}

func (p *Configured) Unkeyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{}) // want "unkeyedwrite: Refund"
	return err
}

func (p *Configured) Keyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{IdempotencyKey: key})
	return err
}

func (p *Configured) LeftOut(ctx context.Context, key string) error {
	_, err := p.purser.Charge(ctx, &RefundRequest{})
	return err
}

type Intercepted struct{ purser PurserClient }

func NewIntercepted(addr string) (*Intercepted, error) {
	conn, err := grpc.NewClient(addr, grpc.WithChainUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithMax(4))))
	if err != nil {
		return nil, err
	}
	return &Intercepted{NewPurserClient(conn)}, nil
}

func (p *Intercepted) Unkeyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{}) // want "unkeyedwrite: Refund"
	return err
}

func (p *Intercepted) Disabled(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{}, retry.Disable())
	return err
}

func addKey(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	return invoke(metadata.AppendToOutgoingContext(ctx, "idempotency-key", rand.Text()), method, req, reply, cc, opts...)
}

type Stamped struct{ purser PurserClient }

func NewStamped(addr string) (*Stamped, error) {
	conn, err := grpc.NewClient(addr, grpc.WithChainUnaryInterceptor(addKey, retry.UnaryClientInterceptor(retry.WithMax(4))))
	if err != nil {
		return nil, err
	}
	return &Stamped{NewPurserClient(conn)}, nil
}

func (p *Stamped) Keyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{})
	return err
}

func again(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) (err error) {
	for attempt := range 3 {
		if err = invoke(ctx, method, req, reply, cc, opts...); status.Code(err) != codes.Unavailable {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Own struct{ purser PurserClient }

func NewOwn(addr string) (*Own, error) {
	conn, err := grpc.NewClient(addr, grpc.WithUnaryInterceptor(again))
	if err != nil {
		return nil, err
	}
	return &Own{NewPurserClient(conn)}, nil
}

func (p *Own) Unkeyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{}) // want "unkeyedwrite: Refund"
	return err
}

func (p *Own) Keyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{IdempotencyKey: key})
	return err
}

type Once struct{ purser PurserClient }

func NewOnce(addr string) (*Once, error) {
	conn, err := grpc.NewClient(addr, grpc.WithUserAgent("ferry"))
	if err != nil {
		return nil, err
	}
	return &Once{NewPurserClient(conn)}, nil
}

func (p *Once) Unkeyed(ctx context.Context, key string) error {
	_, err := p.purser.Refund(ctx, &RefundRequest{})
	return err
}
