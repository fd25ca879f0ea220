package guess

import (
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

func TestRequestHarm(t *testing.T) {
	g := New(catalog.New(catalog.File{}).Words())
	for _, test := range []struct {
		path, chooser, caller string
		want                  string
	}{
		{"/v1/charges", "", "", chargeHarm},
		{"/v1/orders.json", "", "", orderHarm},
		{"/v1/orders/\x00", "", "", SomeHarm},
		{"/v1/orders", "Client.ListOrders", "", ""},
		{"/v1/orders", "Client.OpenPosition", "", orderHarm},
		{"/v1/search/orders", "", "", ""},
		{"/v1/view/orders", "", "", orderHarm},
		{"/v1/view/settings", "", "", ""},
		{"/cards/\x00/authorize", "", "", chargeHarm},
		{"/oauth/authorize", "", "", ""},
		{"/api/chat.postMessage", "", "", messageHarm},
		{"/charges/\x00/activate.json", "", "", ""},
		{"/tickets", "OpenTicket", "", SomeHarm},
		{"/tickets", "file", "SyncTickets", SomeHarm},
		{"/tickets", "file", "ChargeForTickets", SomeHarm},
		{"", "Client.Login", "", ""},
		{"", "Client.Refund", "", moneyHarm},
		{"/graphql", "Client.mutate", "Client.Refund", moneyHarm},
		{"/graphql", "Client.mutate", "Client.Balance", ""},
	} {
		r := Request{Path: test.path, Choosers: []string{test.chooser}, Caller: test.caller}
		if got, _ := g.RequestHarm(r); got != test.want {
			t.Errorf("%+v can %q, want %q", r, got, test.want)
		}
	}
}

func TestOnlyMoneyOrdersAndMessagesToPeopleAreGrave(t *testing.T) {
	g := New(catalog.New(catalog.File{}).Words())
	for name, want := range map[string]bool{
		"Charge": true, "ChargeLateFees": true, "SubmitOrder": true, "SendSMS": true, "NotifyByEmail": true,
		"Publish": false, "Enqueue": false, "WithdrawFee": false, "ChargeStatus": false,
	} {
		if _, hit := g.Harm(name); hit.IsGrave() != want {
			t.Errorf("%s: grave is %v, want %v", name, !want, want)
		}
	}
}
