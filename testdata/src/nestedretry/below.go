package nestedretry

import (
	"errors"
	"log"
	"net"
	"net/http"
	"net/rpc"
	"sync"

	"github.com/avast/retry-go/v4"
)

var onNetwork = retry.RetryIf(func(err error) bool {
	var broken net.Error
	return errors.As(err, &broken)
})

func soundDepth(url string) error {
	return retry.Do(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}, onNetwork, retry.Attempts(4))
}

// These lead further down than calls are followed.

func descend1(url string) error { return descend2(url) }

func descend2(url string) error { return descend3(url) }

func descend3(url string) error { return descend4(url) }

func descend4(url string) error { return descend5(url) }

func descend5(url string) error { return descend6(url) }

func descend6(url string) error { return descend7(url) }

func descend7(url string) error { return descend8(url) }

func descend8(url string) error { return descend9(url) }

func descend9(url string) error { return descend10(url) }

func descend10(url string) error { return descend11(url) }

func descend11(url string) error { return descend12(url) }

func descend12(url string) error { return descend13(url) }

func descend13(url string) error { return descend14(url) }

func descend14(url string) error { return descend15(url) }

func descend15(url string) error { return descend16(url) }

func descend16(url string) error { return soundDepth(url) }

func soundFromAfar(url string) error {
	return retry.Do(func() error { return descend1(url) }, onNetwork, retry.Attempts(3)) // want "nestedretry: .*3 × 4"
}

// A Crew retries each job in a goroutine of its own.
type Crew struct {
	wg      sync.WaitGroup
	options []retry.Option
}

func NewCrew(options ...retry.Option) *Crew { return &Crew{options: options} }

func (c *Crew) Go(job func() error) {
	c.wg.Add(1)
	go func() {
		defer c.wg.Done()
		if err := retry.Do(job, c.options...); err != nil {
			log.Print(err)
		}
	}()
}

func soundByCrew(url string) {
	NewCrew(onNetwork).Go(func() error { return soundDepth(url) }) // want "nestedretry: .*10 × 4"
}

func soundOnceByCrew(url string) {
	NewCrew(retry.Attempts(1)).Go(func() error { return soundDepth(url) })
}

// It does its own waiting for the socket, so a retry around it is no wait.
func connectToBridge(socket string) error {
	client, err := retry.DoWithData(func() (*rpc.Client, error) { return rpc.DialHTTP("unix", socket) }, retry.Attempts(30))
	if err != nil {
		return err
	}
	return client.Call("Bridge.Join", socket, nil)
}

func joinBridge(socket string) error {
	return retry.Do(func() error { return connectToBridge(socket) }, onNetwork, retry.Attempts(40)) // want "nestedretry"
}

type givenUp struct{ error }

// What is not run may say by the error's type that it has tried enough.
func soundUnlessGivenUp(url string) error {
	return retry.Do(func() error { return descend1(url) }, retry.RetryIf(func(err error) bool {
		return !errors.As(err, new(givenUp))
	}))
}
