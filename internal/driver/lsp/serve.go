package lsp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/suite"
)

// Options are what the command gives the server.
type Options struct {
	Version string

	// Load lists the packages in some folders of the module at dir, as the command would, and hands them to work.
	Load func(ctx context.Context, dir string, folders []string, work Work) (*run.Result, error)

	// Pause is how long the user must have stopped typing before an edit is analyzed.
	Pause time.Duration
}

// A Work analyzes a program of which nothing is checked yet.
type Work = func(*load.Program, *suite.Suite) (*run.Result, error)

// Serve speaks the protocol until the client says exit, or closes the input. It leaves both streams open.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	// protocol.NewServer would handle notifications concurrently, and so apply edits out of order.
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(streams{in, out}), jsonrpc2.WithCodec(codec{}))
	s := newServer(ctx, protocol.ClientDispatcher(conn), options)
	conn.Go(ctx, s.admit(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))

	var worker sync.WaitGroup
	worker.Go(s.work)
	defer worker.Wait()
	defer cancel()
	select {
	case err := <-s.exited:
		return err
	case <-conn.Done():
		return conn.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// streams are not closed, since closing the standard input does not end a read of it.
type streams struct {
	io.Reader
	io.Writer
}

func (streams) Close() error { return nil }

// codec knows the union types of the protocol.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// A phase is a part of a session's life.
type phase int

const (
	starting phase = iota
	running
	stopping
)

// admit lets a message through if the session's phase allows it, and holds the server's lock while it is handled.
func (s *server) admit(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch initializes := req.Method() == protocol.MethodInitialize; {
		case req.Method() == protocol.MethodExit:
			s.exit()
		case s.phase == starting && !initializes:
			err = jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
		case s.phase == stopping, s.phase == running && initializes:
			err = jsonrpc2.ErrInvalidRequest
		default:
			result, err = handle(ctx, req)
		}
		if !req.IsCall() {
			return nil, nil // a notification has no answer, and its error would end the connection
		}
		return result, err
	}
}

func (s *server) exit() {
	var err error
	if s.phase != stopping {
		err = ErrNoShutdown
	}
	select {
	case s.exited <- err:
	default:
	}
}

// ErrNoShutdown ends a session whose client has said exit without shutdown. The protocol asks for exit code 1 then.
var ErrNoShutdown = errors.New("the client said exit before shutdown")
