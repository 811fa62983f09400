package retain

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Incoming is a graph's edges turned round, less those that keep nothing alive.
type Incoming struct {
	first []uint32 // indexed by Node, with one more entry
	from  []snapshot.Node
}

// Keeps reports whether an edge keeps its target alive. A WeakMap's value is its key's, and a
// shortcut only repeats a longer way.
func Keeps(link snapshot.Link) bool { return counts(link.Type()) }

// Reverse finds the retainers of every node.
func Reverse(g *snapshot.Graph) *Incoming {
	// Each node's counter ends up as the start of its retainers, which are stored last to first.
	first := column.Make[uint32](g.NodeCount() + 1)
	for _, link := range g.Links {
		if Keeps(link) {
			first[link.To()]++
		}
	}
	total := uint32(0)
	for n, count := range first {
		total += count
		first[n] = total
	}
	from := column.Make[snapshot.Node](int(total))
	for i := g.NodeCount() - 1; i >= 0; i-- {
		for _, link := range g.Out(snapshot.Node(i)) {
			if Keeps(link) {
				first[link.To()]--
				from[first[link.To()]] = snapshot.Node(i)
			}
		}
	}
	return &Incoming{first, from}
}

// Of returns n's retainers in order, each once for every edge that it has to n.
func (in *Incoming) Of(n snapshot.Node) []snapshot.Node { return in.from[in.first[n]:in.first[n+1]] }
