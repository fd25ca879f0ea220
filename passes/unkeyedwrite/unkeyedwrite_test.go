package unkeyedwrite

import (
	"testing"

	"github.com/retrylint/retrylint/internal/analysis/retries"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/rule"
)

const charging = `package m

import "context"

type Till interface {
	Charge(ctx context.Context, order string) error
	FindCharge(ctx context.Context, order string) (bool, error)
	GetToken(ctx context.Context) (bool, error)
}

type Clock interface{ FindDrift(ctx context.Context) (bool, error) }

func Pay(ctx context.Context, till Till, clock Clock, order string) (err error) {
	for attempt := range 3 {
		if err = till.Charge(ctx, order); err == nil {
			break
		}
		println(attempt)
`

func TestALookupBeforeTheRepeatMakesAWarning(t *testing.T) {
	for between, want := range map[string]rule.Level{
		"": rule.Error,
		"if found, _ := till.FindCharge(ctx, order); found { return nil }": rule.Warning,
		"if found, _ := clock.FindDrift(ctx); found { return nil }":        rule.Error,
		"if ok, _ := till.GetToken(ctx); !ok { return err }":               rule.Error,
	} {
		src := source.New(func() source.Options { return source.Options{} })
		model := retries.New(src, func() retries.Options { return retries.Options{Catalog: catalog.New(catalog.File{})} })
		findings := codetest.Result[[]rule.Finding](t, New(model), codetest.Load(t, charging+between+"\n}\nreturn err\n}"))
		if len(findings) != 1 || findings[0].Level() != want {
			t.Errorf("with %q between the attempts, got %v, want one %s", between, findings, want)
		}
	}
}
