// Package retrymap lists retry sites as the model understands them.
package retrymap

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/site"
)

// A Map is a list of sites. Its JSON form is public; a field that is left out is not known.
type Map struct {
	Version int     `json:"version"`
	Sites   []entry `json:"sites"`

	Rejected []rejection `json:"rejected,omitempty"`
}

// A Format writes a map.
type Format func(*Map, io.Writer) error

// Formats holds the formats by name.
var Formats = map[string]Format{
	"text":     (*Map).text,
	"json":     func(m *Map, w io.Writer) error { return report.WriteJSON(w, m) },
	"markdown": (*Map).markdown,
}

type entry struct {
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Column  int       `json:"column"`
	Package string    `json:"package"`
	Func    string    `json:"function"`
	Kind    site.Kind `json:"kind"`
	Because reason    `json:"because,omitzero"`
	Form    site.Form `json:"form"`
	Library string    `json:"library,omitempty"`

	Operation string         `json:"operation"`
	Reach     catalog.Reach  `json:"reach,omitempty"`
	Effect    catalog.Effect `json:"effect,omitempty"`
	Writes    []write        `json:"writes,omitempty"`

	Retried   []string `json:"retried,omitempty"`
	Stopped   []string `json:"stopped,omitempty"`
	Undecided []string `json:"undecided,omitempty"`

	Limit    site.Limit    `json:"limit,omitempty"`
	Broken   site.Breakage `json:"broken,omitempty"`
	Attempts int           `json:"attempts,omitempty"`
	Deadline seconds       `json:"deadline_seconds,omitempty"`
	Pause    pause         `json:"pause,omitzero"`
	Inner    []inner       `json:"inner,omitempty"`
	Worst    worst         `json:"worst_case,omitzero"`

	blind bool
}

type write struct {
	What string        `json:"what"`
	Key  site.KeyState `json:"key,omitempty"`
	Slot string        `json:"slot,omitempty"`
}

type pause struct {
	Growth   catalog.Growth `json:"growth,omitempty"`
	First    seconds        `json:"first_seconds,omitempty"`
	Cap      seconds        `json:"cap_seconds,omitempty"`
	Uncapped bool           `json:"uncapped,omitempty"`
	NoJitter bool           `json:"no_jitter,omitempty"`
}

type inner struct {
	Name     string `json:"name"`
	Attempts int    `json:"attempts,omitempty"`

	site int // its index in the map, or -1
}

// seconds is a duration that cannot overflow.
type seconds float64

func secondsOf(d time.Duration) seconds { return seconds(d.Seconds()) }

// A Site is a retry site with its place.
type Site struct {
	*site.Site
	Span    finding.Span
	Package string // the import path
}

// New describes the sites, with their paths from dir.
func New(sites []Site, dir string) *Map {
	m := &Map{Version: 1, Sites: []entry{}}
	nesting := newNesting(sites)
	for i, s := range sites {
		e := describe(s.Site)
		e.File, e.Line, e.Column, e.Package = report.Relative(dir, s.Span.Start.Filename), s.Span.Start.Line, s.Span.Start.Column, s.Package
		e.Worst = nesting.worstCase(i)
		for _, in := range s.Inner {
			described := inner{Name: s.Attempt.Name, Attempts: in.Attempts, site: nesting.find(i, in)}
			if described.site >= 0 && symbol(sites[described.site]) != symbol(s) {
				described.Name = sites[described.site].Func
			} else if len(in.Chain) > 0 {
				described.Name = in.Chain[len(in.Chain)-1].Name
			}
			e.Inner = append(e.Inner, described)
		}
		m.Sites = append(m.Sites, e)
	}
	return m
}

func describe(s *site.Site) entry {
	e := entry{
		Func: s.Func, Kind: s.Kind, Because: reasonOf(s.Because), Form: s.Form,
		Operation: s.Attempt.Name, Reach: s.Attempt.Reach, Effect: s.Attempt.Effect,
		Limit: s.Bound.Limit, Broken: s.Bound.Broken, Attempts: s.Bound.Attempts, Deadline: secondsOf(s.Bound.Elapsed),
		Pause: pause{s.Pause.Growth, secondsOf(s.Pause.First), secondsOf(s.Pause.Cap), s.Pause.Uncapped, s.Pause.NoJitter},
		blind: s.Blind(),
	}
	if s.Library != nil {
		e.Library = s.Library.Name
	}
	for _, w := range s.Writes {
		e.Writes = append(e.Writes, write{w.What, w.Key.State, w.Key.Slot})
	}
	lists := map[site.Verdict]*[]string{site.Retried: &e.Retried, site.Stopped: &e.Stopped}
	for _, d := range s.Decisions {
		list := cmp.Or(lists[d.Verdict], &e.Undecided)
		if !slices.Contains(*list, d.Failure.Name) && !strings.HasPrefix(d.Failure.Name, "policy:") {
			*list = append(*list, d.Failure.Name)
		}
	}
	return e
}
