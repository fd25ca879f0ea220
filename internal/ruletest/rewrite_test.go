package ruletest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A behaviour is what a generated retry does.
type behaviour struct {
	classifies, bounded, pauses bool
	key                         string // "none", "stable" or "fresh"
}

// rules returns the core findings that the behaviour deserves, however it is written.
func (b behaviour) rules() (rules []string) {
	for rule, deserved := range map[string]bool{
		"blindretry": !b.classifies, "unboundedretry": !b.bounded, "hotretry": !b.pauses,
		"unkeyedwrite": b.key == "none", "freshkey": b.key == "fresh",
	} {
		if deserved {
			rules = append(rules, rule)
		}
	}
	slices.Sort(rules)
	return rules
}

// parts are the attempt, the classifier and the key maker, which a spelling takes from its own package or another.
const parts = `
type StatusError struct{ Code int }

func (e *StatusError) Error() string { return http.StatusText(e.Code) }

func Submit(url, key string) error {
	req, err := http.NewRequest("POST", url+"/orders", strings.NewReader("{}"))
	if err != nil {
		return err
	}
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return &StatusError{resp.StatusCode}
	}
	return nil
}

func Transient(err error) bool {
	var status *StatusError
	return os.IsTimeout(err) || errors.As(err, &status) && status.Code >= 500
}

func NewKey() string { return rand.Text() }
`

// detours put the attempt behind an interface, in a func field, and in a function that returns a result.
const detours = `
type Till interface{ Pass(url, key string) error }

type wire struct{}

func (wire) Pass(url, key string) error { return Submit(url, key) }

type Desk struct {
	till Till
	pass func(url, key string) error
}

func NewDesk(till Till, pass func(url, key string) error) *Desk { return &Desk{till, pass} }

func Open() *Desk { return NewDesk(wire{}, Submit) }

type Result struct {
	Took time.Duration
	Err  error
}

func Try(url, key string) Result { return Result{Err: Submit(url, key)} }

func rest() { time.Sleep(time.Second) }
`

const partsImports = `import ("crypto/rand"; "errors"; "net/http"; "os"; "strings")` + "\n"

// inlined is the body of Submit as it would stand in a loop, given the names of the error and of StatusError's package, and the key.
const inlined = `{
req, failed := http.NewRequest("POST", url+"/orders", strings.NewReader("{}"))
if failed != nil {
	return failed
}
if key := %[3]s; key != "" {
	req.Header.Set("Idempotency-Key", key)
}
var resp *http.Response
if resp, %[1]s = http.DefaultClient.Do(req); %[1]s == nil {
	resp.Body.Close()
	if resp.StatusCode >= 300 {
		%[1]s = &%[2]sStatusError{Code: resp.StatusCode}
	}
}
}`

// spell writes a function with the behaviour, choosing at random among ways that keep it.
func spell(r *rand.Rand, name string, b behaviour) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	n, err := pick("attempt", "i", "round", "x", "page", "tries"), pick("err", "e", "problem")
	logging := func() string { return pick("", "", fmt.Sprintf("log.Println(%q, %s)\n", "sending", n)) }

	setup, key := "", `""`
	switch newKey := pick("rand.Text()", "NewKey()", "parts.NewKey()"); b.key {
	case "stable":
		setup, key = "ref := "+newKey+"\n", "ref"
	case "fresh":
		key = newKey
	}
	owner := pick("", "parts.")
	call := fmt.Sprintf("%sSubmit(url, %s)", owner, key)
	attempt := err + " = " + call
	switch r.IntN(7) {
	case 0:
		setup, attempt = setup+"once := func() error { return "+call+" }\n", err+" = once()"
	case 1:
		attempt = fmt.Sprintf(inlined, err, owner, key)
	case 2:
		attempt = fmt.Sprintf("%s = d.till.Pass(url, %s)", err, key)
	case 3:
		attempt = fmt.Sprintf("%s = d.pass(url, %s)", err, key)
	case 4:
		attempt = fmt.Sprintf("{\nresult := Try(url, %s)\n%s = result.Err\n}", key, err)
	}
	again := err + " != nil"
	if b.classifies {
		again = pick(owner+"Transient("+err+")", "os.IsTimeout("+err+")", "func() bool { return "+owner+"Transient("+err+") }()")
	}
	pause := ""
	if b.pauses {
		pause = pick("time.Sleep(time.Second)\n", "<-time.After(time.Second)\n", "rest()\n")
	}

	leave := "return " + err + "\n"
	body := logging() + attempt + "\n" + logging() + pick(
		"if !("+again+") {\n"+leave+"}\n"+pause,
		"if "+again+" {\n"+pause+"} else {\n"+leave+"}\n",
		"switch {\ncase "+again+":\n"+pause+"default:\n"+leave+"}\n",
		"if retry := "+again+"; !retry {\n"+leave+"}\n"+pause,
	)
	loop := pick(
		fmt.Sprintf("for %[1]s := 0; ; %[1]s++ {\n%[2]s}\n", n, body),
		fmt.Sprintf("%[1]s := 0\nagain:\n%[2]s%[1]s++\ngoto again\n", n, body),
	)
	if b.bounded {
		loop = pick(
			fmt.Sprintf("for %[1]s := 0; %[1]s < 4; %[1]s++ {\n%[2]s}\n", n, body),
			fmt.Sprintf("for %[1]s := range 4 {\n_ = %[1]s\n%[2]s}\n", n, body),
			fmt.Sprintf("for %[1]s := 4; %[1]s > 0; %[1]s-- {\n%[2]s}\n", n, body),
			fmt.Sprintf("%[1]s := 0\nagain:\n%[2]sif %[1]s++; %[1]s < 4 {\ngoto again\n}\n", n, body),
		) + leave
	}
	return fmt.Sprintf("func (d *Desk) %s(url string) (%s error) {\n%s%s}\n", name, err, setup, loop)
}

// The names hold words that guesses go by, which must count only where they name the thing that is guessed about.
var (
	moduleNames  = []string{"example.com/ferry", "example.com/logistics", "stats.example/sleeper", "example.com/test.bed/waitlist"}
	packageNames = []string{"spelled", "logbook", "metricsapi", "poller"}
	callerNames  = []string{"Run", "Login", "LogOrder", "GetTicket", "SaveSession", "SetCreditLimit", "CheckOut", "TakePayment", "Update"}
)

func TestRewritesKeepFindings(t *testing.T) {
	t.Parallel()
	for i, module := range moduleNames {
		t.Run(packageNames[i], func(t *testing.T) { checkRewrites(t, rand.New(rand.NewPCG(1, uint64(i))), module, packageNames[i]) })
	}
}

func checkRewrites(t *testing.T, r *rand.Rand, module, pkg string) {
	dir := emptyModule(t)
	goCommand(t, dir, "mod", "edit", "-module", module)
	shuffled := func(code string) string {
		decls := strings.Split(code, "\n\n")
		r.Shuffle(len(decls), func(i, j int) { decls[i], decls[j] = decls[j], decls[i] })
		return strings.Join(decls, "\n\n") + "\n"
	}
	write(t, filepath.Join(dir, "parts/parts.go"), "package parts\n"+partsImports+shuffled(parts))
	write(t, filepath.Join(dir, pkg, "parts.go"), "package "+pkg+"\nimport \"time\"\n"+partsImports+shuffled(parts+detours))
	header := fmt.Sprintf("package %s\nimport (\"crypto/rand\"; \"log\"; \"net/http\"; \"os\"; \"strings\"; \"time\"; %q)\n", pkg, module+"/parts") +
		"var _, _, _, _, _, _, _ = rand.Text, log.Println, http.Get, os.IsTimeout, strings.Cut, time.Sleep, parts.NewKey\n"

	behaviours := make([]behaviour, 60)
	fileOf := func(i int) string { return fmt.Sprintf("%s/f%d.go", pkg, i) }
	for i := range behaviours {
		behaviours[i] = behaviour{r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(2) == 0, []string{"none", "stable", "fresh"}[r.IntN(3)]}
		name := fmt.Sprintf("%sN%d", callerNames[r.IntN(len(callerNames))], i)
		write(t, filepath.Join(dir, fileOf(i)), header+spell(r, name, behaviours[i]))
	}
	found := map[string][]string{}
	for _, f := range lint(t, dir, "./...") {
		found[f.file] = append(found[f.file], f.rule)
	}
	for i, b := range behaviours {
		name := fileOf(i)
		if slices.Sort(found[name]); !slices.Equal(found[name], b.rules()) {
			t.Errorf("got %v, want %v in\n%s", found[name], b.rules(), strings.TrimPrefix(read(t, filepath.Join(dir, name)), header))
		}
	}
}

func TestShardsAndRunsAgree(t *testing.T) {
	t.Parallel()
	dir := copyOfCases(t)
	whole := retrylint(t, dir, "./...")
	alone := exec.Command(binary, "./...")
	alone.Dir, alone.Env = dir, append(os.Environ(), "GOWORK=off", "GOMAXPROCS=1")
	if again, _ := alone.Output(); whole == "" || string(again) != whole {
		t.Errorf("runs on all cores and on one print %d and %d bytes, which are not the same findings", len(whole), len(again))
	}
	var shards [3][]string
	for i, pkg := range strings.Fields(goCommand(t, dir, "list", "./...")) {
		if strings.Contains(pkg, "/wired/") {
			i = 0 // a finding is withdrawn only in a run that has the package which wires it
		}
		shards[i%len(shards)] = append(shards[i%len(shards)], pkg)
	}
	describe := func(findings []finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", f.file, f.line, f.rule, f.message))
		}
		slices.Sort(lines)
		return lines
	}
	var sharded []finding
	for _, shard := range shards {
		sharded = append(sharded, lint(t, dir, shard...)...)
	}
	if got, want := describe(sharded), describe(lint(t, dir, "./...")); !slices.Equal(got, want) {
		t.Errorf("shards find\n%s\nand one run finds\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
