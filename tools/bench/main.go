// Bench compares the CPU time and peak memory of retrylint with those of go vet and staticcheck on one module.
//
// Usage, on Linux, from the root of retrylint's repository:
//
//	go -C tools run ./bench [-alone] /absolute/path/of/module
//
// It works on a copy of the module, with caches of its own. So it compiles the module and everything
// below it once, for the other tools' sake. With -alone it measures retrylint only, and compiles nothing.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	alone := flag.Bool("alone", false, "measure retrylint only")
	if flag.Parse(); flag.NArg() != 1 || !filepath.IsAbs(flag.Arg(0)) {
		log.Fatal("usage: go -C tools run ./bench [-alone] /absolute/path/of/module")
	}
	scratch, err := os.MkdirTemp("", "retrylint-bench")
	if err != nil {
		log.Fatal(err)
	}
	b := &bench{scratch: scratch, module: filepath.Join(scratch, "module")}
	if err := errors.Join(b.all(flag.Arg(0), *alone), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// A bench is a series of runs, each of which finds the caches as the one before has left them.
type bench struct {
	scratch, module string
	rows, goals     string
	err             error // the first failure, after which nothing more is run
}

func (b *bench) all(module string, alone bool) error {
	if err := os.CopyFS(b.module, os.DirFS(module)); err != nil {
		return err
	}
	b.prepare("-C", "..", "build", "-o", b.scratch, "./cmd/retrylint")
	b.prepare("-C", b.module, "list", "-deps", "./...") // so that downloading is not measured
	retrylint := filepath.Join(b.scratch, "retrylint")
	first := b.run("retrylint, empty caches", retrylint)
	again := b.run("retrylint, nothing changed", retrylint)
	b.goal("GiB, first run", 1, first.gibibytes)
	b.goal("CPU after the median edit over the first run's", 0.2, b.medianEdit(retrylint).ratio(first))
	if !alone {
		b.compare(retrylint, first, again)
	}
	if b.err != nil {
		return b.err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprint(table, "Situation\tCPU\tWall\tPeak memory\n", b.rows, "\nGoal\tAt most\tMeasured\n", b.goals)
	return errors.Join(err, table.Flush())
}

func (b *bench) medianEdit(retrylint string) cost {
	files, err := sampleFiles(b.module)
	if b.err = cmp.Or(b.err, err); b.err != nil {
		return cost{}
	}
	var costs []cost
	for _, name := range files {
		b.err = cmp.Or(b.err, edit(name))
		costs = append(costs, b.run("retrylint, after an edit of ."+name[len(b.module):], retrylint))
	}
	slices.SortFunc(costs, func(x, y cost) int { return cmp.Compare(x.cpu, y.cpu) })
	return costs[len(costs)/2]
}

func (b *bench) compare(retrylint string, first, again cost) {
	b.prepare("build", "-o", b.scratch, "./bench/noop", "honnef.co/go/tools/cmd/staticcheck")
	b.prepare("-C", b.module, "list", "-deps", "-test", "./...")
	b.run("go vet, empty build cache", "go", "vet")
	staticcheck := filepath.Join(b.scratch, "staticcheck")
	b.goal("CPU over staticcheck's, first run", 1.0/6, first.ratio(b.run("staticcheck, first run", staticcheck)))
	b.goal("CPU over staticcheck's, nothing changed", 1, again.ratio(b.run("staticcheck, nothing changed", staticcheck)))
	idle := b.run("go vet with an idle analyzer", "go", "vet", "-vettool="+filepath.Join(b.scratch, "noop"))
	underVet := b.run("go vet with retrylint", "go", "vet", "-vettool="+retrylint)
	b.goal("CPU over the idle analyzer's, under go vet", 1.25, underVet.ratio(idle))
	b.run("go vet with retrylint, nothing changed", "go", "vet", "-vettool="+retrylint)
}

// prepare runs the go command, without measuring it.
func (b *bench) prepare(args ...string) {
	if b.err != nil {
		return
	}
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		b.err = fmt.Errorf("go %v: %w\n%s", args, err, out)
	}
}

// run measures a command on all of the module.
func (b *bench) run(situation, name string, args ...string) (c cost) {
	if b.err != nil {
		return c
	}
	command := exec.Command(name, append(args, "./...")...)
	command.Dir, command.Env = b.module, os.Environ()
	for _, variable := range []string{"GOCACHE", "STATICCHECK_CACHE", "RETRYLINT_CACHE"} {
		command.Env = append(command.Env, variable+"="+filepath.Join(b.scratch, variable))
	}
	if c, b.err = measure(command); b.err != nil {
		b.err = fmt.Errorf("%s: %w", situation, b.err)
		return c
	}
	log.Printf("%s: %.1f s of CPU, %.2f GiB", situation, c.cpu.Seconds(), c.gibibytes)
	b.rows += fmt.Sprintf("%s\t%.1f s\t%.1f s\t%.2f GiB\n", situation, c.cpu.Seconds(), c.wall.Seconds(), c.gibibytes)
	return c
}

func (b *bench) goal(name string, limit, measured float64) {
	verdict := map[bool]string{true: "met", false: "missed"}[measured <= limit]
	b.goals += fmt.Sprintf("%s\t%.2f\t%.3f\t%s\n", name, limit, measured, verdict)
}
