package retries

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/site"
)

// mailClient has commands that all go through one retry, which logs in again through that very retry.
func mailClient(commands int) string {
	var text strings.Builder
	text.WriteString(`package mail

func again(op func() error, tries int, before func() error) (err error) {
	for attempt := range tries {
		if attempt > 0 {
			if err = before(); err != nil {
				return err
			}
		}
		if err = op(); err == nil {
			break
		}
	}
	return err
}

type Client struct {
	wire interface {
		Put(string) error
		Take() (string, error)
	}
}

func (c *Client) run(command string, tries int, each func(string) error) error {
	return again(func() error {
		if err := c.wire.Put(command); err != nil {
			return err
		}
		line, err := c.wire.Take()
		if err == nil && each != nil {
			err = each(line)
		}
		return err
	}, tries, c.restore)
}

func (c *Client) restore() error {
	for _, command := range []string{"hello", "login", "select"} {
		if err := c.run(command, 9, nil); err != nil {
			return err
		}
	}
	return nil
}
`)
	for i := range commands {
		fmt.Fprintf(&text, "func (c *Client) Command%d() error { return c.run(\"command%[1]d\", 9, nil) }\n", i)
	}
	return text.String()
}

// The cost is counted in allocations, which do not depend on the machine.
func TestEachCallOfAClientsRetryCostsLittle(t *testing.T) {
	options := Options{Catalog: catalog.New(catalog.File{})}
	model := New(source.New(func() source.Options { return source.Options{} }), func() Options { return options })
	cost := func(commands int) float64 {
		pkg := codetest.Load(t, mailClient(commands))
		return testing.AllocsPerRun(1, func() {
			counted := 0
			for _, s := range codetest.Result[*site.Package](t, model, pkg).Sites {
				if strings.HasPrefix(s.Func, "Client.Command") && s.Bound.Attempts == 9 {
					counted++
				}
			}
			if counted != commands {
				t.Fatalf("%d of %d commands are found to make 9 attempts", counted, commands)
			}
		})
	}
	const more = 10
	first := cost(1)
	if each := (cost(1+more) - first) / more; each > first/8 {
		t.Errorf("a client with one command takes %.0f allocations, and each further command %.0f", first, each)
	}
}
