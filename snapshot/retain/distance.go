package retain

import (
	"bytes"
	"strconv"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// DevTools' special distances.
const (
	// Unreachable is the distance of a node that no strong path leads to.
	Unreachable = -5
	// SystemDistance is added to the distance of a node that no user root leads to.
	SystemDistance = 100_000_000
)

// Distances returns the length of each node's shortest strong path. User roots have distance 1.
func Distances(g *snapshot.Graph) []int32 {
	w := &wave{g: g, distances: column.Make[int32](g.NodeCount()), queue: column.Make[snapshot.Node](g.NodeCount() + 1)[:0]}
	for n := range w.distances {
		w.distances[n] = Unreachable
	}
	for _, root := range userRoots(g) {
		if w.distances[root] < 0 {
			w.distances[root] = 1
			w.queue = append(w.queue, root)
		}
	}
	rootDistance := int32(0)
	if len(w.queue) > 0 {
		rootDistance = SystemDistance
	}
	w.spread()
	w.distances[snapshot.Root] = rootDistance
	w.queue = append(w.queue[:0], snapshot.Root)
	w.spread()
	for n, distance := range w.distances {
		w.distances[n] = max(distance, Unreachable)
	}
	column.Release(w.queue)
	return w.distances
}

// wave is a breadth-first search. The distance of a WeakMap value that has been met through one
// of its two edges is below Unreachable, and says which edge that was.
type wave struct {
	g         *snapshot.Graph
	distances []int32
	queue     []snapshot.Node
	halves    map[string]bool // further pairs that have been met once, of values that are in several
}

func (w *wave) spread() {
	g, distances, queue := w.g, w.distances, w.queue
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		distance, first := distances[n]+1, g.FirstEdge[n]
		for k, link := range g.Out(n) {
			to := link.To()
			if distances[to] >= 0 {
				continue
			}
			if (link.Type() >= snapshot.WeakEdge || g.Types[n] <= snapshot.Array) && !w.passes(n, first+snapshot.Edge(k)) {
				continue
			}
			distances[to] = distance
			queue = append(queue, to)
		}
	}
}

// passes reports whether the search goes along e, an edge of n.
func (w *wave) passes(n snapshot.Node, e snapshot.Edge) bool {
	g := w.g
	switch t := g.Links[e].Type(); {
	case t == snapshot.WeakEdge:
		return false
	case t > snapshot.WeakEdge:
		return w.completesPair(e)
	case g.Types[n] == snapshot.Hidden:
		return !g.Strings.Is(g.Names[n], "system / NativeContext") || g.EdgeName(e) != "sloppy_function_map"
	case g.Strings.Is(g.Names[n], "(map descriptors)"):
		// Hidden classes share descriptors, so these slots may be another hidden class's.
		slot, err := strconv.Atoi(g.EdgeName(e))
		return err != nil || slot < 2 || slot%3 != 1
	}
	return true
}

// completesPair reports whether e is the second edge of its WeakMap entry to be met. A value is
// as far away as the farther of its key and its table.
func (w *wave) completesPair(e snapshot.Edge) bool {
	distance := &w.distances[w.g.Links[e].To()]
	if *distance == Unreachable {
		*distance = Unreachable - 1 - int32(e)
		return false
	}
	pair, _ := w.g.Pair(e)
	if met, _ := w.g.Pair(snapshot.Edge(Unreachable - 1 - *distance)); bytes.Equal(pair, met) || w.halves[string(pair)] {
		return true
	}
	if w.halves == nil {
		w.halves = map[string]bool{}
	}
	w.halves[string(pair)] = true
	return false
}
