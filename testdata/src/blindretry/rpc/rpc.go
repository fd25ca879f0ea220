// Package rpc retries a gRPC call.
package rpc

import (
	"context"
	"time"

	"google.golang.org/grpc"
)

func Lookup(ctx context.Context, conn *grpc.ClientConn, in, out any) (err error) {
	for attempt := range 3 { // want "blindretry"
		if err = conn.Invoke(ctx, "/depot.Stock/GetItem", in, out); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
