// Package shapes holds code whose meaning lies in how values flow, each shape beside a near twin.
package shapes

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

type Store interface {
	Load(ctx context.Context, name string) (string, error)
}

// Each pass looks one folder further up.
func NearestManifest(ctx context.Context, s Store, dir string) (string, error) {
	for {
		if text, err := s.Load(ctx, dir+"/manifest"); err == nil {
			return text, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", errors.New("no manifest")
		}
		dir = parent
	}
}

type credential struct{}

type Ring struct {
	secrets []string
	at      int
}

func (r *Ring) Advance() (string, bool) {
	r.at++
	return r.secrets[r.at%len(r.secrets)], r.at <= len(r.secrets)
}

// The next credential travels in the context.
func WithAnyCredential(ctx context.Context, s Store, r *Ring) (text string, err error) {
	for {
		secret, ok := r.Advance()
		if !ok {
			return "", err
		}
		if text, err = s.Load(context.WithValue(ctx, credential{}, secret), "report"); err == nil {
			return text, nil
		}
	}
}

type Prompt interface{ Show() (string, error) }

// What is checked is a new answer each time.
func Ask(p Prompt, check func(string) error) string {
	for {
		answer, err := p.Show()
		if err != nil {
			return ""
		}
		if check(answer) == nil {
			return answer
		}
	}
}

// The recursion works on a shorter list.
func LoadAll(ctx context.Context, s Store, names []string) error {
	var left []string
	for _, name := range names {
		if _, err := s.Load(ctx, name); err != nil {
			left = append(left, name)
		}
	}
	if len(left) == 0 {
		return nil
	}
	if len(left) == len(names) {
		return fmt.Errorf("cannot load %v", left)
	}
	return LoadAll(ctx, s, left)
}

var ErrConflict = errors.New("conflict")

// The last attempt is written out after the loop, and its error is returned.
func LastAttemptAfterTheLoop(step func(final bool) error) error {
	for range 2 {
		if err := step(false); !errors.Is(err, ErrConflict) {
			return err
		}
	}
	return step(true)
}

var ErrNotFound = errors.New("not found")

// A poll that only tolerates "not there yet" has no other cause to give.
func Shipped(ctx context.Context, s Store) error {
	for range 10 {
		time.Sleep(time.Second)
		state, err := s.Load(ctx, "parcel")
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil || state == "shipped" {
			return err
		}
	}
	return errors.New("not shipped in time")
}

// This one tolerates every error, and drops it.
func Delivered(ctx context.Context, s Store) error {
	for range 10 { // want "losterror"
		time.Sleep(time.Second)
		if state, err := s.Load(ctx, "parcel"); err == nil && state == "delivered" {
			return nil
		}
	}
	return errors.New("not delivered in time")
}

type Disk interface {
	Write(name string) error
	MakeFolder(name string) error
}

// The one further call follows a repair.
func WriteWithFolder(d Disk, name string) error {
	for made := false; ; made = true {
		err := d.Write(name)
		if err == nil || made || d.MakeFolder(filepath.Dir(name)) != nil {
			return err
		}
	}
}

// A monitor goes on after success too, until the state is a bad one.
func Monitor(ctx context.Context, s Store, until time.Time) {
	for time.Now().Before(until) {
		time.Sleep(time.Minute)
		state, err := s.Load(ctx, "certificate")
		if err != nil {
			fmt.Println(err)
			continue
		}
		if state != "" {
			return
		}
	}
}

// Each pass tries another random port, however long it pauses.
func AnyPort(claim func(port int) error) (err error) {
	for range 10 {
		if err = claim(1024 + rand.IntN(1000)); err == nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return err
}

// The message names the one error that is retried.
func Exclusive(name string) error {
	for range 10 {
		_, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600)
		if !os.IsExist(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("timed out waiting for the other process")
}

func prepareAndLoad(ctx context.Context, s Store) (again bool, err error) {
	if _, err := s.Load(ctx, "schema"); err != nil {
		return true, err
	}
	_, err = s.Load(ctx, "rows")
	return errors.Is(err, ErrConflict), err
}

// The errors of the attempt's second step are told apart.
func TwoSteps(ctx context.Context, s Store) (err error) {
	for again, left := true, 2; again && left > 0; left-- {
		again, err = prepareAndLoad(ctx, s)
	}
	return err
}
