// Bench compares the CPU time and peak memory of retrylint with those of go vet and staticcheck on one module.
//
// Usage, on Linux, from the root of retrylint's repository:
//
//	go -C tools run ./bench /absolute/path/of/module
//
// It works in caches of its own, so it compiles the module and everything below it once.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || !filepath.IsAbs(os.Args[1]) {
		log.Fatal("usage: go -C tools run ./bench /absolute/path/of/module")
	}
	scratch, err := os.MkdirTemp("", "retrylint-bench")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(bench(os.Args[1], scratch), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// A situation is one command with one build cache. Those that name the same cache find it as the one before left it.
type situation struct {
	name, cache string
	command     []string
	cost
}

func bench(module, scratch string) error {
	for _, command := range [][]string{
		{"-C", "..", "build", "-o", scratch, "./cmd/retrylint"},
		{"build", "-o", scratch, "./bench/noop", "honnef.co/go/tools/cmd/staticcheck"},
		{"-C", module, "list", "-deps", "-test", "./..."}, // so that downloading is not measured
	} {
		if out, err := exec.Command("go", command...).CombinedOutput(); err != nil {
			return fmt.Errorf("go %v: %w\n%s", command, err, out)
		}
	}
	retrylint, noop, staticcheck := filepath.Join(scratch, "retrylint"), filepath.Join(scratch, "noop"), filepath.Join(scratch, "staticcheck")
	var (
		cold     = &situation{name: "retrylint, empty build cache", cache: "own", command: []string{retrylint}}
		coldVet  = &situation{name: "go vet, empty build cache", cache: "shared", command: []string{"go", "vet"}}
		warm     = &situation{name: "retrylint, warm build cache", cache: "shared", command: []string{retrylint}}
		static   = &situation{name: "staticcheck, first run", cache: "shared", command: []string{staticcheck}}
		idleVet  = &situation{name: "go vet with an idle analyzer", cache: "shared", command: []string{"go", "vet", "-vettool=" + noop}}
		underVet = &situation{name: "go vet with retrylint", cache: "shared", command: []string{"go", "vet", "-vettool=" + retrylint}}
		again    = &situation{name: "go vet with retrylint, again", cache: "shared", command: underVet.command}
	)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	rows := "Situation\tCPU\tWall\tPeak memory\n"
	for _, s := range []*situation{cold, coldVet, warm, static, idleVet, underVet, again} {
		log.Printf("measuring %s", s.name)
		command := exec.Command(s.command[0], s.command[1:]...)
		command.Args, command.Dir = append(command.Args, "./..."), module
		command.Env = append(command.Environ(), "GOCACHE="+filepath.Join(scratch, s.cache), "STATICCHECK_CACHE="+filepath.Join(scratch, "checks"))
		var err error
		if s.cost, err = measure(command); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		log.Printf("  %.1f s of CPU, %.2f GiB", s.cpu.Seconds(), s.gibibytes)
		rows += fmt.Sprintf("%s\t%.1f s\t%.1f s\t%.2f GiB\n", s.name, s.cpu.Seconds(), s.wall.Seconds(), s.gibibytes)
	}

	rows += "\nGoal\tAt most\tMeasured\n"
	for _, goal := range []struct {
		name            string
		limit, measured float64
	}{
		{"CPU over go vet's, empty build cache", 0.1, cold.cpu.Seconds() / coldVet.cpu.Seconds()},
		{"CPU over staticcheck's, warm build cache", 1.0 / 3, warm.cpu.Seconds() / static.cpu.Seconds()},
		{"GiB, warm build cache", 2, warm.gibibytes},
		{"CPU over the idle analyzer's, under go vet", 1.3, underVet.cpu.Seconds() / idleVet.cpu.Seconds()},
	} {
		verdict := map[bool]string{true: "met", false: "missed"}[goal.measured <= goal.limit]
		rows += fmt.Sprintf("%s\t%.2f\t%.3f\t%s\n", goal.name, goal.limit, goal.measured, verdict)
	}
	_, err := fmt.Fprint(table, rows)
	return errors.Join(err, table.Flush())
}
