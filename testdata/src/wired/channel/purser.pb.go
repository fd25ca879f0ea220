// Code generated for this test, in the manner of protoc-gen-go-grpc. DO NOT EDIT.

package channel

import (
	"context"

	"google.golang.org/grpc"
)

type RefundRequest struct{ IdempotencyKey string }

type Reply struct{ Text string }

type PurserClient interface {
	Refund(ctx context.Context, in *RefundRequest, opts ...grpc.CallOption) (*Reply, error)
	Charge(ctx context.Context, in *RefundRequest, opts ...grpc.CallOption) (*Reply, error)
}

type purserClient struct{ cc grpc.ClientConnInterface }

func NewPurserClient(cc grpc.ClientConnInterface) PurserClient { return &purserClient{cc} }

func (c *purserClient) Refund(ctx context.Context, in *RefundRequest, opts ...grpc.CallOption) (*Reply, error) {
	out := new(Reply)
	return out, c.cc.Invoke(ctx, "/ferry.Purser/Refund", in, out, opts...)
}

func (c *purserClient) Charge(ctx context.Context, in *RefundRequest, opts ...grpc.CallOption) (*Reply, error) {
	out := new(Reply)
	return out, c.cc.Invoke(ctx, "/ferry.Purser/Charge", in, out, opts...)
}
