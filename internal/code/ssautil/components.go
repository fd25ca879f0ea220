package ssautil

import (
	"math"
	"slices"
)

// Components returns the strongly connected components of the graph that the roots reach, by Tarjan's method.
// Each follows those that it leads to.
func Components[N comparable](roots []N, successors func(N) []N) [][]N {
	const placed = math.MaxInt
	var components [][]N
	var stack []N
	low := map[N]int{} // the least depth of the stack that each node reaches; 0 until it is visited
	var visit func(N)
	visit = func(node N) {
		stack = append(stack, node)
		depth := len(stack)
		low[node] = depth
		for _, next := range successors(node) {
			if low[next] == 0 {
				visit(next)
			}
			low[node] = min(low[node], low[next])
		}
		if low[node] < depth {
			return
		}
		component := slices.Clone(stack[depth-1:])
		for _, member := range component {
			low[member] = placed
		}
		components, stack = append(components, component), stack[:depth-1]
	}
	for _, root := range roots {
		if low[root] == 0 {
			visit(root)
		}
	}
	return components
}
