package budget

import (
	"net/http"
	"sync/atomic"
	"time"

	"example.com/cases/budget/store"
)

func first(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func second(url string) (err error) {
	for range 3 { // want `one request to both can make 4 retries \(2 of http.Get and 2 of http.Get\) with no shared counter, but the policy says retry_budget: 3`
		if _, err = http.Get(url); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func both(w http.ResponseWriter, r *http.Request) {
	if first("a") == nil {
		_ = second("b")
	}
}

func either(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead {
		_ = first("a")
		return
	}
	_ = first("b")
}

func noRequest() {
	_, _ = first("a"), first("b")
}

func routes(mux *http.ServeMux) {
	mux.HandleFunc("/either", either)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_ = first("a")
		_ = store.Load("b") // want `one request to routes can make 4 retries`
	})
}

type UnimplementedShopServer struct{}

func (UnimplementedShopServer) Get() error { return nil }

type loader interface{ load() error }

type remote struct{}

func (remote) load() error { return store.Load("a") } // want `one request to server.Get can make 4 retries`

type server struct {
	UnimplementedShopServer
	loader loader
}

func (s *server) Get() error {
	_ = first("a")
	return s.loader.load()
}

func (s *server) Warm() { _, _ = first("a"), first("b") }

type session struct {
	left int
	used atomic.Int32
}

func (s *session) take() bool {
	s.left--
	return s.left >= 0
}

func (s *session) counted(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil || !s.take() {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func (s *session) countedAtomically(url string) (err error) {
	for range 3 {
		if _, err = http.Get(url); err == nil || s.used.Add(1) > 3 {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func shared(w http.ResponseWriter, r *http.Request) {
	s := &session{left: 3}
	_, _ = s.counted("a"), s.counted("b")
	_, _ = s.countedAtomically("a"), s.countedAtomically("b")
}

func again(op func() error) (err error) {
	for range 4 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ping() error {
	_, err := http.Get("a")
	return err
}

func aHelperCountsOnce(w http.ResponseWriter, r *http.Request) { _ = again(ping) }
