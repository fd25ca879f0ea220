package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/cache"
)

const cacheHelp = `Usage: retrylint cache dir | clean

Prints the folder of the cache, or deletes what it holds. RETRYLINT_CACHE names
another folder, and RETRYLINT_CACHE=off turns the cache off.
`

func (c *command) cache(args []string) error {
	words, err := c.words(flag.NewFlagSet("retrylint cache", flag.ContinueOnError), args, cacheHelp)
	if err != nil {
		return err
	}
	dir, err := cache.Dir()
	switch {
	case err != nil:
		return err
	case slices.Equal(words, []string{"dir"}):
		_, err := fmt.Fprintln(c.stdout, cmp.Or(dir, "off"))
		return err
	case !slices.Equal(words, []string{"clean"}):
		return errors.New("usage: retrylint cache dir | clean")
	case dir == "":
		return nil
	}
	return cache.Clean(dir)
}
