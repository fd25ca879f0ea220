package rule

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// Showing returns the finding with a trace that is made of the given parts. Events at one position become one step.
func (f Finding) Showing(parts ...site.Witness) Finding {
	f.Related = nil
	for _, e := range slices.Concat(parts...) {
		switch last := len(f.Related) - 1; {
		case !e.Pos.IsValid():
		case last >= 0 && f.Related[last].Pos == e.Pos:
			f.Related[last].Message += "; " + e.Text
		default:
			f.Related = append(f.Related, analysis.RelatedInformation{Pos: e.Pos, Message: e.Text})
		}
	}
	return f
}

// Step returns a witness of one event. A trace leaves it out if its position is not known.
func Step(pos token.Pos, text string) site.Witness { return site.Witness{{Pos: pos, Text: text}} }

// maxCalls is how many calls of a chain a trace shows. The first and the last say the most.
const maxCalls = 3

// Calls returns the witness of a chain of calls.
func Calls(chain []site.Step) (w site.Witness) {
	for i, step := range chain {
		if i < maxCalls-1 || i == len(chain)-1 {
			w = append(w, site.Event{Pos: step.At, Text: "calls " + step.Name})
		}
	}
	return w
}

// Course returns the way from a site down to its operation, and that of one failure back up to the site's decision.
func Course(s *site.Site, d site.Decision) site.Witness {
	chain := s.Attempt.Chain
	if len(chain) == 0 || len(d.Witness) == 0 {
		return slices.Concat(Calls(chain), d.Witness)
	}
	if last := len(chain) - 1; chain[last].At == d.Witness[0].Pos {
		return slices.Concat(Calls(chain[:last]), d.Witness)
	}
	if len(chain) > 1 && chain[0].At != d.Witness[0].Pos {
		return slices.Concat(Calls(chain[:1]), d.Witness)
	}
	return d.Witness
}

// Typical returns the decision that best shows a site going round: a transient failure that is retried, if there is one.
func Typical(s *site.Site) site.Decision {
	going := s.Retried()
	if len(going) == 0 {
		going = s.MayRetry()
	}
	if i := slices.IndexFunc(going, func(d site.Decision) bool { return d.Failure.Class == catalog.Transient }); i >= 0 {
		return going[i]
	}
	if len(going) > 0 {
		return going[0]
	}
	return site.Decision{}
}

// Resending returns how a write is sent, and how a failure that leaves it in doubt leads to its being sent again.
// The events about its key come before the send.
func Resending(s *site.Site, w *site.Write, key ...site.Witness) site.Witness {
	var sent site.Witness
	last := len(w.Chain) - 1
	if last >= 0 {
		sent = Step(w.Chain[last].At, "the write is sent here")
	}
	doubt := w.Witness
	for _, d := range slices.Backward(s.MayRetry()) {
		if w.Later == "" && (d.Failure.String() == w.Repeated || d.Failure.Code == w.Repeated) {
			doubt = d.Witness
		}
	}
	return slices.Concat(Calls(w.Chain[:max(last, 0)]), slices.Concat(key...), sent, doubt)
}

// Round returns the course of the typical failure, and then what else a rule has to show.
func Round(s *site.Site, more ...site.Witness) site.Witness {
	return slices.Concat(Course(s, Typical(s)), slices.Concat(more...))
}

// Pauses returns the step that shows where a site pauses, and for how long at first.
func Pauses(s *site.Site) site.Witness {
	const shown = 3
	var delays []string
	for _, delay := range s.Pause.Delays[:min(len(s.Pause.Delays), shown)] {
		delays = append(delays, Duration(delay))
	}
	if len(delays) == 0 {
		return Step(s.Pause.Pos, "it pauses here")
	}
	return Step(s.Pause.Pos, "it pauses for "+strings.Join(slices.Compact(delays), ", then "))
}
