package wire

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

type Box struct{ root *url.URL }

func (b Box) fetch(method, route string) error {
	relative, err := url.Parse(route)
	if err != nil {
		return err
	}
	return post(b.root.ResolveReference(relative).String(), nil, plain)
}

func (b Box) usher(row string) error  { return b.fetch("POST", path.Join("rows", row, "guests")) }
func (b Box) search(row string) error { return b.fetch("POST", path.Join("rows", row, "guests")) }

func syncAndVerify(b Box, row string) error {
	return again(func() error { return b.usher(row) }) // want "unkeyedwrite: POST rows/…/guests"
}

func payTheUsher(b Box, row string) error {
	return again(func() error { return b.search(row) })
}

func stateInThePath(b Box, id int) error {
	return again(func() error { return b.fetch("POST", fmt.Sprintf("charges/%d/activate.json", id)) })
}

func moneyInThePath(b Box, id string) error {
	route := strings.ReplaceAll("cards/{id}/authorize", "{id}", id)
	return again(func() error { return b.fetch("POST", route) }) // want "unkeyedwrite: charge twice"
}

func loginInThePath(b Box) error {
	return again(func() error { return b.fetch("POST", "oauth/authorize") })
}

func queryInThePath(b Box) error {
	return again(func() error { return b.fetch("POST", "search/payments") })
}

func nounInThePath(b Box) error {
	return again(func() error { return b.fetch("POST", "view/payments") }) // want "unkeyedwrite: charge twice"
}
