package suite

import (
	"errors"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

func TestUnmatchedNames(t *testing.T) {
	view := View{
		Packages: map[string]string{"example.com/shop/pay/v2": "pay"},
		Declares: func(_, name string) bool { return name == "Client.Charge" },
		Absent:   func(path string) bool { return strings.HasPrefix(path, "example.com/shop/gone") },
	}
	const meant = "nothing; did you mean example.com/shop/pay/v2.Client.Charge?"
	for name, want := range map[symbol.Symbol]string{
		"example.com/shop/pay/v2.Client.Charge": "",
		"example.com/shop/pay/v3.Client.Charge": "",
		"example.com/other.Client.Charge":       "",
		"example.com/shop/pay/v2.Client.Chrage": "nothing",
		"example.com/shop/gone.Client.Charge":   "nothing",
		"pay.Client.Charge":                     meant,
		"shop/pay/v2.Client.Charge":             meant,
		"example.com/shp/pay/v2.Client.Charge":  meant,
		"example.com/Shop/Pay/v2.Client.Charge": meant,
	} {
		if got := strings.Join(view.Unmatched([]config.Name{{Symbol: name, Unmatched: errors.New("nothing")}}), "|"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
