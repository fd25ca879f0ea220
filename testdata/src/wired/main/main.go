// Main wires the desk by its constructor.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/hashicorp/go-retryablehttp"

	"example.com/src/wired/adapter"
	"example.com/src/wired/desk"
	"example.com/src/wired/port"
)

func chosenTill() port.Till {
	if os.Getenv("TILL") == "plain" {
		return adapter.NewPlain()
	}
	return adapter.Keyed{}
}

func main() {
	plain := adapter.NewPlain()
	d := desk.New(desk.Ports{
		Till:      plain,
		Safe:      adapter.Keyed{},
		Chosen:    chosenTill(),
		Wrapped:   adapter.Logged{Till: plain},
		Cards:     adapter.Keyed{},
		Vouchers:  adapter.Random{},
		Timetable: adapter.Board{},
		Repeater:  adapter.Patient{Attempts: 4},
	}, plain.Ring, adapter.NewQuay(retryablehttp.NewClient().StandardClient()))
	log.Print(d.Arrive(context.Background()), adapter.NewHarbour(&http.Client{}).Moor(context.Background()))
}
