package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A listener is a client that waits for diagnostics.
type listener struct {
	protocol.UnimplementedClient
	published chan []protocol.Diagnostic
}

func (l listener) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	l.published <- params.Diagnostics
	return nil
}

// The server's own tests are in its package. This one is of what the command adds: its streams, flags and exit code.
func TestLanguageServer(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n//go:build extra\n\n"+buggy("m"))
	p.write("known.txt", p.run(binary, "baseline", "-tags", "extra").exits(0).stdout)
	p.write(".retrylint.yml", "baseline: known.txt\n")
	p.run(binary, "lsp", "./...").exits(2).says("takes no packages")

	server := exec.CommandContext(t.Context(), binary, "lsp", "--stdio", "-tags", "extra")
	server.Env, server.Stderr = slices.Concat(os.Environ(), p.env), os.Stderr
	in, err := server.StdinPipe()
	p.must(err)
	out, err := server.StdoutPipe()
	p.must(err)
	p.must(server.Start())
	client := listener{published: make(chan []protocol.Diagnostic, 1)}
	ctx, conn, remote := protocol.NewClient(t.Context(), client, jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	_, err = remote.Initialize(ctx, &protocol.InitializeParams{})
	p.must(err)
	text := p.read("a.go") + "\nfunc Other(api interface{ Put() error }) {\n\tfor api.Put() != nil {\n\t}\n}\n"
	p.must(remote.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: uri.File(p.path("a.go")), LanguageID: "go", Text: text},
	}))
	select {
	case diagnostics := <-client.published:
		const otherLoop = 15
		inBaseline := func(d protocol.Diagnostic) bool { return d.Range.Start.Line != otherLoop }
		if len(diagnostics) == 0 || slices.ContainsFunc(diagnostics, inBaseline) {
			t.Errorf("want only the findings that the baseline lacks, and got %+v", diagnostics)
		}
	case <-conn.Done():
		t.Fatal("the server has ended: ", conn.Err())
	}
	p.must(remote.Shutdown(ctx))
	p.must(remote.Exit(ctx))
	p.must(server.Wait())
}
