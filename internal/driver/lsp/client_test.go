package lsp

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/suite"
)

// store is the cache of all the tests.
var store *cache.Store

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "lsp")
	if err != nil {
		log.Fatal(err)
	}
	store = cache.Open(dir)
	m.Run()
	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
}

// loadPackages does what the command does for the server, without its flags.
func loadPackages(ctx context.Context, dir string, folders []string, work Work) (*run.Result, error) {
	listing, err := load.Query{Dir: dir, Patterns: folders, Cache: store}.List(ctx)
	if err != nil {
		return nil, err
	}
	rules := suite.New(func() suite.Settings { return suite.Settings{AllFixes: true, UnsafeFixes: true} })
	if _, err := rules.Configs(listing.Dirs()...); err != nil {
		return nil, err
	}
	return work(listing.Open(), rules)
}

// An editor is the library's client at one end of a pipe, with a server at the other.
type editor struct {
	*testing.T
	protocol.UnimplementedClient

	server  protocol.Server
	dir     string
	texts   map[string]text // of the open documents, by name
	version int32

	published  chan *protocol.PublishDiagnosticsParams
	shown      chan string
	registered chan protocol.Registration
	hangUp     func() error
	ended      chan error
}

// connect starts a server for a module, which is given as a txtar archive.
func connect(t *testing.T, archive string, options Options) *editor {
	t.Helper()
	e := &editor{
		T: t, texts: map[string]text{}, ended: make(chan error, 1), shown: make(chan string, 100),
		published: make(chan *protocol.PublishDiagnosticsParams, 100), registered: make(chan protocol.Registration, 1),
	}
	e.dir = filepath.Join(t.TempDir(), "a b#é") // a URI escapes each of these
	for _, file := range txtar.Parse([]byte("-- go.mod --\nmodule example.com/m\n\ngo 1.26\n" + archive)).Files {
		e.write(file.Name, string(file.Data))
	}
	if options.Load == nil {
		options.Load = loadPackages
	}
	// An editor's pipes have buffers. Over io.Pipe, two answers that cross would wait for each other.
	serverIn, clientOut, err := os.Pipe()
	e.must(err)
	clientIn, serverOut, err := os.Pipe()
	e.must(err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		e.ended <- errors.Join(Serve(t.Context(), serverIn, serverOut, options), serverOut.Close())
	}()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(streams{clientIn, clientOut}), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server, e.hangUp = protocol.ServerDispatcher(conn), clientOut.Close
	t.Cleanup(func() {
		_ = clientOut.Close() // the test may have hung up already
		<-done
		e.must(errors.Join(serverIn.Close(), clientIn.Close()))
	})
	return e
}

// start is connect, and the handshake of an editor that shows Markdown and watches files.
func start(t *testing.T, archive string, options Options) *editor {
	t.Helper()
	e := connect(t, archive, options)
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{Capabilities: protocol.ClientCapabilities{
		TextDocument: &protocol.TextDocumentClientCapabilities{
			Hover: &protocol.HoverClientCapabilities{ContentFormat: []protocol.MarkupKind{protocol.MarkupKindMarkdown}},
		},
		Workspace: &protocol.WorkspaceClientCapabilities{
			DidChangeWatchedFiles: &protocol.DidChangeWatchedFilesClientCapabilities{DynamicRegistration: new(true)},
		},
	}})
	e.must(err)
	e.must(e.server.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.published <- params
	return nil
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	e.shown <- params.Message
	return nil
}

func (e *editor) RegisterCapability(_ context.Context, params *protocol.RegistrationParams) error {
	e.registered <- params.Registrations[0]
	return nil
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

// await returns the next value of a channel. Its limit only keeps a broken server from hanging the tests.
func await[T any](t *testing.T, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(3 * time.Minute):
		t.Fatalf("no %T has come", value)
	}
	return value
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.dir, name))}
}

func (e *editor) write(name, content string) {
	e.Helper()
	path := filepath.Join(e.dir, name)
	e.must(os.MkdirAll(filepath.Dir(path), 0o777))
	e.must(os.WriteFile(path, []byte(content), 0o666))
}

func (e *editor) open(name string) {
	e.Helper()
	content, err := os.ReadFile(filepath.Join(e.dir, name))
	e.must(err)
	e.texts[name] = text(content)
	e.must(e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: e.id(name).URI, LanguageID: "go", Version: e.version, Text: string(content)},
	}))
}

// find returns the range of the first occurrence of some text in a document.
func (e *editor) find(name, part string) protocol.Range {
	e.Helper()
	i := strings.Index(string(e.texts[name]), part)
	if i < 0 {
		e.Fatalf("%s has no %q:\n%s", name, part, e.texts[name])
	}
	return e.texts[name].rangeOf(i, i+len(part))
}

// edit makes some edits, whose ranges are all in the present text.
func (e *editor) edit(name string, edits ...protocol.TextEdit) {
	e.Helper()
	e.version++
	params := &protocol.DidChangeTextDocumentParams{
		TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.version},
	}
	for _, edit := range slices.Backward(edits) {
		e.texts[name] = e.texts[name].replace(edit.Range, edit.NewText)
		params.ContentChanges = append(params.ContentChanges, &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})
	}
	e.must(e.server.DidChange(e.Context(), params))
}

func (e *editor) replace(name, old, with string) {
	e.Helper()
	e.edit(name, protocol.TextEdit{Range: e.find(name, old), NewText: with})
}

func (e *editor) save(name string) {
	e.Helper()
	e.write(name, string(e.texts[name]))
	e.must(e.server.DidSave(e.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: e.id(name)}))
}

// diagnostics returns the next that are published for a file.
func (e *editor) diagnostics(name string) []protocol.Diagnostic {
	e.Helper()
	for {
		if params := await(e.T, e.published); params.URI == e.id(name).URI {
			return params.Diagnostics
		}
	}
}

// expect checks the rules of the next diagnostics of a file, and returns them.
func (e *editor) expect(name string, rules ...string) []protocol.Diagnostic {
	e.Helper()
	diagnostics := e.diagnostics(name)
	var got []string
	for _, d := range diagnostics {
		rule, _ := d.Code.(protocol.String)
		got = append(got, string(rule))
	}
	if !slices.Equal(got, rules) {
		e.Fatalf("%s has %q, want %q:\n%s\n%v", name, got, rules, e.texts[name], diagnostics)
	}
	return diagnostics
}

func (e *editor) actions(name string, at protocol.Range) (actions []*protocol.CodeAction) {
	e.Helper()
	offered, err := e.server.CodeAction(e.Context(), &protocol.CodeActionParams{TextDocument: e.id(name), Range: at})
	e.must(err)
	for _, action := range offered {
		actions = append(actions, action.(*protocol.CodeAction))
	}
	return actions
}

func (e *editor) apply(name string, action *protocol.CodeAction) {
	e.Helper()
	e.edit(name, action.Edit.Changes[e.id(name).URI]...)
}

// hover returns what is shown at the start of some text, or "".
func (e *editor) hover(name, part string) string {
	e.Helper()
	hover, err := e.server.Hover(e.Context(), &protocol.HoverParams{
		TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: e.find(name, part).Start},
	})
	if e.must(err); hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}
