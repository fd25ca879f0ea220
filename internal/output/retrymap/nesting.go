package retrymap

import (
	"math"

	"github.com/retrylint/retrylint/internal/site"
)

// A nesting connects the retries within an attempt to their own descriptions, which tell how they pause.
type nesting struct {
	sites  []Site
	inFunc map[string][]int // indexes of sites, by the symbol of their function
	worst  map[int]worst
}

func newNesting(sites []Site) *nesting {
	n := &nesting{sites: sites, inFunc: map[string][]int{}, worst: map[int]worst{}}
	for i, s := range sites {
		n.inFunc[symbol(s)] = append(n.inFunc[symbol(s)], i)
	}
	return n
}

func symbol(s Site) string { return s.Package + "." + s.Func }

// find returns the site that an inner retry is: the one inside the outer
// site, or else the first on the way down. It is -1 if that is not clear.
func (n *nesting) find(outer int, in site.Inner) int {
	around := n.sites[outer].Span
	var found []int
	for _, i := range n.inFunc[symbol(n.sites[outer])] {
		if at := n.sites[i].Span.Start.Offset; around.Start.Offset < at && at < around.End.Offset {
			found = append(found, i)
		}
	}
	for _, step := range in.Chain {
		if len(found) == 0 {
			found = n.inFunc[step.Symbol]
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}

func (n *nesting) worstCase(i int) worst {
	if w, ok := n.worst[i]; ok {
		return w
	}
	n.worst[i] = worst{} // what a retry that reaches itself finds
	n.worst[i] = worstCase(n.sites[i].Site, func(in site.Inner) float64 {
		j := n.find(i, in)
		if j < 0 {
			return math.NaN()
		}
		if len(n.sites[j].Inner) == 0 { // this caller may choose the count
			return waiting(n.sites[j].Pause, in.Attempts)
		}
		if w := n.worstCase(j); w.Waiting != nil && w.Attempts == in.Attempts {
			return float64(*w.Waiting)
		}
		return math.NaN()
	})
	return n.worst[i]
}
