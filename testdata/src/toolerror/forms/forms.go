// Package forms holds failures in their less usual forms.
package forms

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type DB interface {
	Get(ctx context.Context, id string) (string, error)
	Has(id string) (string, bool)
}

var db DB
var errFailed = errors.New("failed")

func RaisesAStatus(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	resp, err := http.Get("x")
	if err != nil {
		return mcp.NewToolResultErrorFromErr("get", err), nil
	}
	defer resp.Body.Close()
	if resp.StatusCode != 200 {
		return nil, fmt.Errorf("status %d", resp.StatusCode) // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText("ok"), nil
}

func ErrorOrStatus(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	resp, err := http.Get("x")
	if err != nil || resp.StatusCode != 200 {
		return mcp.NewToolResultError("could not fetch the weather"), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText("ok"), nil
}

func FailsAfterTheIf(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if s, err := db.Get(ctx, ""); err == nil {
		return mcp.NewToolResultText(s), nil
	}
	return mcp.NewToolResultError("lookup failed"), nil // want "toolerror: however"
}

func BareReturn(ctx context.Context, r mcp.CallToolRequest) (res *mcp.CallToolResult, err error) {
	defer fmt.Println()
	s, err := db.Get(ctx, "")
	if err != nil {
		return // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText(s), nil
}

func InASwitch(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	switch {
	case err != nil:
		return mcp.NewToolResultError("Unable to load the record"), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText(s), nil
}

func OnlyLogsTheCause(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		fmt.Println("x", err.Error())
		if db != nil {
			fmt.Print(1)
		}
		return mcp.NewToolResultError("Unable to load the record"), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText(s), nil
}

func RaisesASentinel(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return nil, errFailed // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText(s), nil
}

func Concatenates(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	id := r.GetString("id", "")
	s, err := db.Get(ctx, id)
	if err != nil {
		return mcp.NewToolResultError("failed to load " + id), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText(s), nil
}

func VerbIsNoReason(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return mcp.NewToolResultError("Failed to check the balance"), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText(s), nil
}

func CancelIsNoReason(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return mcp.NewToolResultError("could not cancel the order"), nil // want "toolerror: however"
	}
	return mcp.NewToolResultText(s), nil
}

func SaysWhatIsMissing(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, ok := db.Has("")
	if !ok {
		return mcp.NewToolResultError("no record has that id"), nil
	}
	return mcp.NewToolResultText(s), nil
}

func SetsAVagueError(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	_, err := db.Get(ctx, "")
	if err != nil {
		var res sdk.CallToolResult
		res.SetError(errors.New("failed"))
		return &res, nil // want "toolerror: tells the model only"
	}
	return &sdk.CallToolResult{}, nil
}

func SetsTheCause(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	_, err := db.Get(ctx, "")
	if err != nil {
		var res sdk.CallToolResult
		res.SetError(err)
		return &res, nil
	}
	return &sdk.CallToolResult{}, nil
}

func InATable() []server.ServerTool {
	return []server.ServerTool{{Handler: func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s, err := db.Get(ctx, "")
		return mcp.NewToolResultText(s), err // want "toolerror: protocol error"
	}}}
}

func wrapErr(op string, err error) error { return fmt.Errorf("%s: %w", op, err) }
func WrapsInAHelper(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return nil, wrapErr("get", err) // want "toolerror: protocol error"
	}
	return mcp.NewToolResultText(s), nil
}

func DescribesTheCause(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return mcp.NewToolResultError("failed: " + describe(err)), nil
	}
	return mcp.NewToolResultText(s), nil
}

func describe(err error) string {
	if errors.Is(err, errFailed) {
		return "the store is down"
	}
	return err.Error()
}

func fail(code, msg string) *mcp.CallToolResult {
	if code == "" {
		code = "x"
	}
	return mcp.NewToolResultError(code + msg)
}

func GivesACode(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return fail("get_failed", err.Error()), nil
	}
	return mcp.NewToolResultText(s), nil
}

func ReturnsAnErrorThatIsNil(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s, err := db.Get(ctx, "")
	if err != nil {
		return mcp.NewToolResultErrorFromErr("get", err), nil
	}
	return mcp.NewToolResultText(s), err
}
