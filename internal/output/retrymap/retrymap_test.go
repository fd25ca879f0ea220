package retrymap

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

func TestWorstCase(t *testing.T) {
	count := func(n int) site.Bound { return site.Bound{Limit: site.Count, Attempts: n} }
	second := site.Pause{Growth: catalog.Constant, First: time.Second}
	doubling := site.Pause{Growth: catalog.Exponential, Delays: []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}}
	inner := Site{Package: "shop", Site: &site.Site{Func: "send", Bound: count(4), Pause: doubling}}
	callsInner := []site.Step{{Symbol: "shop.send"}}
	capped := doubling
	capped.Cap = 5 * time.Second
	for _, test := range []struct {
		site site.Site
		want string
	}{
		{site.Site{}, "unknown"},
		{site.Site{Bound: site.Bound{Limit: site.None}}, "endless"},
		{site.Site{Bound: count(3), Pause: site.Pause{Growth: catalog.NoPause}}, "3 attempts, no waiting"},
		{site.Site{Bound: count(3), Pause: doubling}, "3 attempts, 3s of waiting"},
		{site.Site{Bound: count(6), Pause: doubling}, "6 attempts"},
		{site.Site{Bound: count(6), Pause: capped}, "6 attempts, 17s of waiting"},
		{site.Site{Bound: count(3), Pause: second, Inner: []site.Inner{{Attempts: 4, Chain: callsInner}}}, "12 attempts, 23s of waiting"},
		{site.Site{Bound: count(3), Pause: second, Inner: []site.Inner{{Attempts: 4, Chain: callsInner, Shared: true}}}, "3 attempts, 2s of waiting"},
		{site.Site{Bound: count(3), Pause: second, Inner: []site.Inner{{Chain: callsInner}}}, "unknown"},
		{site.Site{Bound: count(3), Pause: second, Inner: []site.Inner{{Attempts: 4}}}, "12 attempts"},
		{site.Site{Bound: site.Bound{Limit: site.Deadline, Elapsed: time.Minute}, Pause: second}, "1m0s of waiting"},
		{site.Site{Bound: count(math.MaxInt32), Pause: second, Inner: []site.Inner{{Attempts: 4, Chain: callsInner}}}, "545 years of waiting"},
	} {
		if got := newNesting([]Site{{Site: &test.site}, inner}).worstCase(0).String(); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.site.Bound, got, test.want)
		}
	}
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	const text = "a|b\n<img>[c](d)\"]```"
	s := &site.Site{Func: text, Attempt: site.Attempt{Name: text}, Inner: []site.Inner{{Chain: []site.Step{{Name: text}}}}}
	var out strings.Builder
	if err := New([]Site{{Site: s}}, "/").markdown(&out); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{"a|b": 0, "<img>": 0, "[c]": 0, "```": 2, `"]`: 2, "n0 --> n1": 1} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%s occurs %d times, want %d, in\n%s", part, got, want, &out)
		}
	}
}
