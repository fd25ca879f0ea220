package shapes

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

type Socket struct {
	current atomic.Pointer[net.PacketConn]
}

// It goes round only if other code has replaced the connection.
func (s *Socket) Read(conn net.PacketConn, b []byte) (int, error) {
	for {
		n, _, err := conn.ReadFrom(b)
		if err == nil || conn == *s.current.Load() {
			return n, err
		}
		conn = *s.current.Load()
	}
}

// A failure that comes at once is no timeout, and ends the attempts.
func StopsOnQuickFailure(ctx context.Context, l Labeller) error {
	for {
		start := time.Now()
		err := l.UpdateLabels(ctx, "one")
		if err == nil || ctx.Err() != nil || time.Since(start) < time.Second {
			return err
		}
		time.Sleep(time.Second)
	}
}

var fleeting = []string{"a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9", "b1", "b2", "b3", "b4", "b5", "b6", "b7", "b8", "b9"}

func passes(err error) bool {
	for _, code := range fleeting {
		if strings.Contains(err.Error(), code) {
			return true
		}
	}
	return false
}

// The list is longer than a search is followed.
func SearchesLongList(ctx context.Context, l Labeller) (err error) {
	for attempt := range 3 {
		if err = l.UpdateLabels(ctx, "one"); err == nil || !passes(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func logFatalAndExit(err error) {
	log.Print(err)
	os.Exit(1)
}

// The logger ends the process.
func ExitsInLogger(s Store) {
	for attempt := 0; ; attempt++ {
		_, err := s.Load(context.Background(), "one")
		if !os.IsTimeout(err) {
			return
		}
		if attempt > 5 {
			logFatalAndExit(err)
		}
		time.Sleep(time.Second)
	}
}

type Inbox interface {
	Receive(ctx context.Context, handle func(message string)) error
}

// The attempt is a whole session.
func Resubscribes(ctx context.Context, inbox Inbox, handle func(string)) {
	for attempt := 0; ctx.Err() == nil; attempt++ {
		if err := inbox.Receive(ctx, handle); err == nil {
			return
		}
		time.Sleep(time.Second << min(attempt, 5))
	}
}

type Candidate struct{ key string }

// Each pass has another candidate, though it reaches the call in no way that can be followed.
func FirstWithKey(ctx context.Context, s Store, candidates []*Candidate, chooser interface{ Use(*Candidate) }) error {
	for _, candidate := range candidates {
		chooser.Use(candidate)
		if _, err := s.Load(ctx, "chosen"); !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}

type Builder interface {
	Open(ctx context.Context) error
	Build(ctx context.Context) error
}

// One step's errors are all retried, but those of the step that matters are told apart.
func ClassifiesLaterStep(ctx context.Context, b Builder) (err error) {
	for attempt := range 3 {
		time.Sleep(time.Second * time.Duration(attempt))
		if err = b.Open(ctx); err != nil {
			continue
		}
		if err = b.Build(ctx); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

// The file was closed under it, so it opens it again.
func ReopensClosedFile(open func() *os.File, b []byte) error {
	for {
		if _, err := open().ReadAt(b, 0); !errors.Is(err, os.ErrClosed) {
			return err
		}
	}
}

type Model interface {
	Chat(ctx context.Context, prompt string) (string, error)
}

// An empty answer is retried too, which makes no service of the loop.
func AsksForAnswer(ctx context.Context, m Model) (string, error) {
	last := errors.New("no answer")
	for attempt := 1; attempt <= 3; attempt++ { // want "blindretry" "hotretry"
		answer, err := m.Chat(ctx, "hello")
		if err != nil {
			last = err
		} else if answer != "" {
			return answer, nil
		}
	}
	return "", last
}
