package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A cost is what a command took, with all the processes that it started.
type cost struct {
	cpu, wall time.Duration
	gibibytes float64 // the peak of their resident memory together, sampled
}

func (c cost) ratio(other cost) float64 { return c.cpu.Seconds() / other.cpu.Seconds() }

// measure runs a linter, which may exit with 1 for its findings.
func measure(command *exec.Cmd) (cost, error) {
	if _, err := os.Stat("/proc/self/statm"); err != nil {
		return cost{}, fmt.Errorf("measuring memory needs Linux: %w", err)
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()

	peak := 0
	for tick := time.Tick(200 * time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, residentPages(fmt.Sprint(command.Process.Pid)))
		case err := <-done:
			state := command.ProcessState
			if err != nil && state.ExitCode() != 1 {
				return cost{}, fmt.Errorf("%w\n%s", err, &stderr)
			}
			return cost{state.UserTime() + state.SystemTime(), time.Since(start), float64(peak*os.Getpagesize()) / (1 << 30)}, nil
		}
	}
}

// residentPages adds up a process and its descendants. One that has just ended counts for nothing.
func residentPages(pid string) (pages int) {
	var size int
	statm, _ := os.ReadFile(filepath.Join("/proc", pid, "statm"))
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pages += residentPages(child)
		}
	}
	return pages
}
