//go:build linux

package ruletest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stressLoop retries a function named op.
const stressLoop = `
type Service interface{ Do(n int) error }

func Run(s Service, n int) (err error) {
	for attempt := 0; attempt < 3; attempt++ {
		if err = op(s, n); err == nil {
			break
		}
	}
	return err
}
`

func repeated(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// stressInputs make the files of a module that grows with n, which is size at 10×.
var stressInputs = []struct {
	name  string
	size  int
	files func(n int) map[string]string
}{
	{"branches", 2000, func(n int) map[string]string {
		branches := repeated(n, func(i int) string { return fmt.Sprintf("if n&%d != 0 { n += %d }", i+1, i) })
		return map[string]string{"p.go": "package p\n" + stressLoop + "func op(s Service, n int) error {\n" + branches + "return s.Do(n)\n}\n"}
	}},
	{"failures", 2000, func(n int) map[string]string {
		calls := repeated(n, func(i int) string { return fmt.Sprintf("if err = s.Do(%d); err != nil { continue }", i) })
		return map[string]string{"p.go": "package p\nfunc Run(s interface{ Do(int) error }) (err error) {\nfor range 3 {\n" + calls + "break\n}\nreturn err\n}\n"}
	}},
	{"chain", 1000, func(n int) map[string]string {
		chain := repeated(n, func(i int) string {
			return fmt.Sprintf("func f%d(s Service, n int) error { return f%d(s, n) }", i, i+1)
		})
		return map[string]string{"p.go": "package p\n" + stressLoop + chain +
			fmt.Sprintf("func f%d(s Service, n int) error { return s.Do(n) }\nfunc op(s Service, n int) error { return f0(s, n) }\n", n)}
	}},
	{"recursion", 1000, func(n int) map[string]string {
		knot := repeated(n, func(i int) string {
			return fmt.Sprintf("func f%d(s Service, n int) error {\nfor range n { if f%d(s, n) == nil { return f%d(s, n) } }\nreturn s.Do(n)\n}", i, (i+1)%n, (i*7+3)%n)
		})
		return map[string]string{"p.go": "package p\n" + stressLoop + knot + "func op(s Service, n int) error { return f0(s, n) }\n"}
	}},
	{"packages", 2000, func(n int) map[string]string {
		files := map[string]string{"p0/p.go": "package p\n" + stressLoop + "func op(s Service, n int) error { return s.Do(n) }\n"}
		for i := 1; i < n; i++ {
			files[fmt.Sprintf("p%d/p.go", i)] = fmt.Sprintf("package p\nimport below \"stress.example/p%d\"\n", i-1) + stressLoop +
				"func op(s Service, n int) error { return below.Run(s, n) }\n"
		}
		return files
	}},
}

// BenchmarkStress reports the CPU time and peak memory of the command on generated inputs, at two sizes.
func BenchmarkStress(b *testing.B) {
	for _, input := range stressInputs {
		for _, n := range []int{input.size / 10, input.size} {
			b.Run(fmt.Sprintf("%s/%d", input.name, n), func(b *testing.B) {
				dir, files := b.TempDir(), input.files(n)
				files["go.mod"] = "module stress.example\n\ngo 1.26.0\n"
				for name, text := range files {
					name = filepath.Join(dir, name)
					if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
						b.Fatal(err)
					}
					if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
						b.Fatal(err)
					}
				}
				var cpu time.Duration
				var peak int64
				for b.Loop() {
					cmd := exec.Command(binary, "./...")
					cmd.Dir, cmd.Env = dir, append(os.Environ(), "RETRYLINT_CACHE=off")
					if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() > 1 {
						b.Fatalf("%s", out)
					}
					cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
					peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				}
				b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
				b.ReportMetric(float64(peak)/1024, "peak-MiB")
			})
		}
	}
}
