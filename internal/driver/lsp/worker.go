package lsp

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/driver/load"
)

// A queue is the packages that are to be analyzed. One leaves it only when a run has seen its latest text.
type queue struct {
	due    map[string]bool // by folder
	timer  *time.Timer
	cancel context.CancelFunc // of the run that is under way, or was last
}

// stop cancels the run that is under way, and the one that is planned.
func (q *queue) stop() {
	if q.timer != nil {
		q.timer.Stop()
	}
	if q.cancel != nil {
		q.cancel()
	}
}

// schedule has some packages analyzed after a delay, with all that are still due.
func (s *server) schedule(delay time.Duration, folders ...string) {
	for _, folder := range folders {
		s.queue.due[folder] = true
	}
	s.queue.stop()
	s.queue.timer = time.AfterFunc(delay, func() {
		select {
		case s.wake <- struct{}{}:
		default:
		}
	})
}

// work analyzes what is due until the session ends. Runs never overlap, so one program is in memory at a time.
func (s *server) work() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.wake:
		}
		for s.analyzeNext() {
		}
		debug.FreeOSMemory() // the session may now be idle for hours
	}
}

// A job is the due packages of one module, with the text of the open documents.
type job struct {
	module  string
	folders []string
	open    map[string]text
}

// analyzeNext runs one job, and reports whether to go on with another.
func (s *server) analyzeNext() bool {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	j := s.nextJob(cancel)
	if j == nil {
		return false
	}
	o := s.analyze(ctx, j)

	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return false // whatever has canceled it has planned the next
	}
	for _, folder := range j.folders {
		delete(s.queue.due, folder)
	}
	s.adopt(j, o)
	return true
}

func (s *server) nextJob(cancel context.CancelFunc) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	due := slices.Sorted(maps.Keys(s.queue.due))
	if len(due) == 0 || s.phase != running {
		return nil
	}
	s.queue.cancel = cancel
	j := &job{module: load.Home(due[0]), open: map[string]text{}}
	j.folders = slices.DeleteFunc(due, func(folder string) bool { return load.Home(folder) != j.module })
	for path, doc := range s.documents {
		j.open[path] = doc.text
	}
	return j
}
