package registry

import (
	"context"
	"errors"
	"log"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errInternal = errors.New("internal error")
	errNoParcel = errors.New("no parcel has that ID; list the parcels first")
	ErrMissing  = errors.New("missing")
)

type Parcels interface {
	Find(ctx context.Context, id string) (string, error)
}

type Query struct{ ID string }

func AddTracking(s *sdk.Server, parcels Parcels) {
	sdk.AddTool(s, &sdk.Tool{Name: "track"}, func(ctx context.Context, _ *sdk.CallToolRequest, in Query) (*sdk.CallToolResult, string, error) {
		place, err := parcels.Find(ctx, in.ID)
		if err != nil {
			log.Print(err)
			return nil, "", errInternal // want "toolerror: tells the model only"
		}
		return nil, place, nil
	})
}

func AddHelpfulTracking(s *sdk.Server, parcels Parcels) {
	sdk.AddTool(s, &sdk.Tool{Name: "track"}, func(ctx context.Context, _ *sdk.CallToolRequest, in Query) (*sdk.CallToolResult, string, error) {
		place, err := parcels.Find(ctx, in.ID)
		if errors.Is(err, ErrMissing) {
			return nil, "", errNoParcel
		}
		return nil, place, err
	})
}
