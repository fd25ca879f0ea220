package dependence

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/src/depot"
)

type Crane interface {
	Stow(ctx context.Context, cargo io.Reader) error
	Meter(cargo io.Reader) io.Reader
}

type slowReader struct {
	io.Reader
	rate int
}

func throttled(r io.Reader, rate int) io.Reader {
	if rate == 0 {
		return r
	}
	return &slowReader{r, rate}
}

// A wrapper that is made anew reads on where the last one stopped.
func stowThrottled(ctx context.Context, h Crane, cargo *os.File, rate int) (err error) {
	for attempt := range 3 { // want "spentbody"
		if err = h.Stow(ctx, throttled(cargo, rate)); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func stowMetered(ctx context.Context, h Crane, cargo *os.File) (err error) {
	for attempt := range 3 { // want "spentbody"
		if err = h.Stow(ctx, h.Meter(cargo)); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func stowRewound(ctx context.Context, h Crane, cargo *os.File, rate int) (err error) {
	for attempt := range 3 {
		if _, err = cargo.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err = h.Stow(ctx, throttled(cargo, rate)); !depot.Transient(err) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A func value that is called for a string does not wait.
func soundAtOnce(ctx context.Context, address func() string) (err error) {
	for range 5 { // want "hotretry"
		if err = depot.Touch(ctx, address()); !depot.Transient(err) {
			return err
		}
	}
	return err
}

func soundAfterHook(ctx context.Context, url string, between func() error) (err error) {
	for range 5 {
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			return err
		}
		if between() != nil {
			break
		}
	}
	return err
}

var errSilent = errors.New("service unavailable")

func hail(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return errSilent
	}
	return resp.Body.Close()
}

// Every failure to get an answer has this one name, and any other error ends it.
func hailUntilHeard(url string) (err error) {
	for attempt := range 3 {
		if err = hail(url); !errors.Is(err, errSilent) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Deck struct{ gangway func() (*Deck, error) }

func (d *Deck) Above() (*Deck, error) { return d.gangway() }

func (d *Deck) Label() (string, error) { return os.Hostname() }

// Each pass looks one deck higher.
func findBridge(d *Deck) error {
	for i := 0; i < 5; i++ {
		above, err := d.Above()
		if err != nil {
			break
		}
		d = above
		if label, err := d.Label(); err == nil && label == "bridge" {
			return nil
		}
	}
	return errors.New("no deck is the bridge")
}

func soundOften(ctx context.Context, url string) (err error) {
	for attempt := range 3 {
		if err = lowerLead(ctx, url); err == nil || errors.Is(err, os.ErrPermission) {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

var lowerLead func(context.Context, string) error

func soundOnce(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return soundOften(ctx, url) // want "deadretry: deadline"
}

// The deadline is that of the whole survey.
func soundBothSides(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return errors.Join(soundOften(ctx, "port"), soundOften(ctx, "starboard"))
}

type Radio interface {
	Listen(ctx context.Context, patience time.Duration) (string, error)
}

// Each call waits for as long as it is told to.
func listenAgain(ctx context.Context, r Radio) (call string, err error) {
	for range 10 {
		if call, err = r.Listen(ctx, time.Second); !os.IsTimeout(err) {
			break
		}
	}
	return call, err
}

type Beacon interface {
	Announce(ctx context.Context) error
}

// It goes on after a success too, though the flag keeps it from announcing twice.
func keepLit(ctx context.Context, b Beacon, tick <-chan time.Time, warn func(error)) {
	announced := false
	for {
		if !announced {
			err := b.Announce(ctx)
			if announced = err == nil; !announced {
				warn(err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

type Lookout struct {
	client  *http.Client
	explain func(*http.Response) error
}

func (p *Lookout) ask(url string) error {
	resp, err := p.client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return p.explain(resp)
	}
	return nil
}

// What makes the error for a bad status does not take it for a good one.
func (p *Lookout) insist(url string) (err error) {
	for attempt := range 3 { // want "blindretry: HTTP 401"
		if err = p.ask(url); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Pool interface {
	Next() (string, error)
	Praise(host string) error
}

// To keep the books of the hosts is no other work, and a path that grows is no progress.
func viaNextHost(pool Pool, req *http.Request, prefix string, maxRetries int) (resp *http.Response, err error) {
	for i := 0; i <= maxRetries; i++ { // want "dirtyretry"
		var host string
		if host, err = pool.Next(); err != nil {
			return nil, err
		}
		req.URL.Path = prefix + req.URL.Path
		if resp, err = http.DefaultTransport.RoundTrip(req); err == nil {
			_ = pool.Praise(host)
		}
		if !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second << i)
	}
	return resp, err
}

func (p *Lookout) fetch(url string, signIn func() error) (string, error) {
	for signedIn := false; ; signedIn = true {
		resp, err := p.client.Get(url)
		if err != nil {
			return "", err
		}
		if resp.StatusCode == http.StatusUnauthorized && signIn != nil && !signedIn {
			resp.Body.Close()
			if err := signIn(); err != nil {
				return "", err
			}
			continue
		}
		defer func() { resp.Body.Close() }()
		if resp.StatusCode != http.StatusOK {
			return "", errors.New(resp.Status)
		}
		return resp.Header.Get("Next"), nil
	}
}

// The response that a deferred literal captures is still known, whichever pass has left the loop.
func (p *Lookout) readPages(url string, signIn func() error) (err error) {
	for url != "" {
		var next string
		if next, err = p.fetch(url, signIn); err != nil {
			return err
		}
		url = next
	}
	return nil
}

// A function of a group that the attempt waits for is a part of the attempt.
func soundBothAtOnce(ctx context.Context) (err error) {
	for range 5 { // want "hotretry"
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return depot.Touch(ctx, "port") })
		group.Go(func() error { return depot.Touch(ctx, "starboard") })
		if err = group.Wait(); !depot.Transient(err) {
			break
		}
	}
	return err
}

type Roster interface {
	OnWatch(sailor int) (bool, error)
}

// A flag among the results ends it.
func pickWatch(r Roster, draw func() int) (int, error) {
	for attempts := 0; attempts < 8; attempts++ {
		sailor := draw()
		if on, err := r.OnWatch(sailor); err != nil || on {
			return sailor, err
		}
	}
	return 0, errors.New("nobody is on watch")
}

type Mast interface {
	Raise(ctx context.Context, secure *tls.Config) error
}

// The source of randomness in the settings is no body.
func raiseMast(ctx context.Context, m Mast, secure *tls.Config) (err error) {
	for attempt := range 3 {
		if err = m.Raise(ctx, secure); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
