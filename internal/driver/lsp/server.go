package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A server is the state of one session. Its methods for the protocol are called with its lock held.
type server struct {
	protocol.UnimplementedServer

	ctx     context.Context // of the session
	client  protocol.Client
	options Options
	exited  chan error
	wake    chan struct{} // tells the worker that packages are due

	mu        sync.Mutex
	phase     phase
	abilities abilities
	documents map[string]*document // the open Go files, by path
	reports   map[string]*report   // by the package's folder
	troubles  map[string]trouble   // why a module could not be analyzed, by its folder
	published map[string]bool      // the files for which the client holds diagnostics
	queue     queue
}

// abilities are those of the client that matter here.
type abilities struct{ markdown, watches bool }

// A document is a file that is open in the editor.
type document struct {
	uri     uri.URI // as the client has named it
	version int32
	text    text
}

func newServer(ctx context.Context, client protocol.Client, options Options) *server {
	return &server{
		ctx: ctx, client: client, options: options, exited: make(chan error, 1), wake: make(chan struct{}, 1),
		documents: map[string]*document{}, reports: map[string]*report{}, troubles: map[string]trouble{},
		published: map[string]bool{}, queue: queue{due: map[string]bool{}},
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase = running
	if documents := params.Capabilities.TextDocument; documents != nil && documents.Hover != nil {
		s.abilities.markdown = slices.Contains(documents.Hover.ContentFormat, protocol.MarkupKindMarkdown)
	}
	if workspace := params.Capabilities.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		registers := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.abilities.watches = registers != nil && *registers
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider: protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
			},
		},
	}, nil
}

// watched matches the files that can change a result without being open.
const watched = "**/{*.go,go.mod,go.work,.retrylint.yml,.retrylint.yaml}"

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if !s.abilities.watches {
		return nil
	}
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern(watched)}},
	})
	if err != nil {
		return err
	}
	watch := protocol.Registration{ID: name, Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options}
	// The answer cannot be read until this handler returns. If it is a refusal, the next save shows the change.
	go func() {
		_ = s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{watch}})
	}()
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.phase = stopping
	s.queue.stop()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	path := pathOf(opened.URI)
	if filepath.Ext(path) != ".go" {
		return nil
	}
	s.documents[path] = &document{opened.URI, opened.Version, text(opened.Text)}
	s.schedule(0, filepath.Dir(path))
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	path := pathOf(params.TextDocument.URI)
	doc := s.documents[path]
	if doc == nil {
		return nil
	}
	doc.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			doc.text = text(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			doc.text = doc.text.replace(change.Range, change.Text)
		}
	}
	s.schedule(s.options.Pause, filepath.Dir(path))
	return nil
}

// DidSave analyzes every open package, since any of them may call what has changed.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.schedule(0, s.openFolders()...)
	return nil
}

// DidChangeWatchedFiles leaves out the open documents, whose text the client sends anyway.
func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	if slices.ContainsFunc(params.Changes, func(e protocol.FileEvent) bool { return s.documents[pathOf(e.URI)] == nil }) {
		s.schedule(s.options.Pause, s.openFolders()...)
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path := pathOf(params.TextDocument.URI)
	if s.documents[path] == nil {
		return nil
	}
	delete(s.documents, path)
	if folder := filepath.Dir(path); slices.Contains(s.openFolders(), folder) {
		s.schedule(s.options.Pause, folder) // its edits may have been discarded
	} else {
		delete(s.reports, folder)
		delete(s.queue.due, folder)
	}
	s.publish()
	return nil
}

// openFolders returns those of the open documents, sorted.
func (s *server) openFolders() []string {
	var folders []string
	for path := range s.documents {
		folders = append(folders, filepath.Dir(path))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// pathOf returns the file that a URI names, or "" if it names something else, such as an unsaved buffer.
func pathOf(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	return filepath.Clean(u.FsPath())
}

func (s *server) uriOf(path string) uri.URI {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	return uri.File(path)
}
