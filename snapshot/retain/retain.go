// Package retain works out what keeps each object alive and how much each keeps: dominators,
// shallow and retained sizes, and distances from the roots.
//
// Every rule is that of Chrome DevTools, so that the figures equal those of its Memory panel.
// Nothing recurses, as real heaps have lists that are millions of links long.
package retain

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Sizes has the dominator tree of a graph and the sizes that follow from it.
type Sizes struct {
	*Tree
	Shallow *snapshot.Sizes

	before []uint64 // indexed by Rank: the shallow sizes of all earlier ranks
}

// Measure computes the dominator tree and the sizes.
func Measure(g *snapshot.Graph) *Sizes {
	s := &Sizes{Tree: Dominators(g), Shallow: ShallowSizes(g)}
	s.before = column.Make[uint64](len(s.Nodes) + 1)
	total := uint64(0)
	for rank, n := range s.Nodes {
		total += s.Shallow.Of(n)
		s.before[rank+1] = total
	}
	return s
}

// Retained returns the bytes that would be freed if nothing referred to n.
func (s *Sizes) Retained(n snapshot.Node) uint64 { return s.RetainedAt(s.Ranks[n]) }

// RetainedAt returns the retained size of the node with that rank.
func (s *Sizes) RetainedAt(r Rank) uint64 { return s.before[s.Ends[r]] - s.before[r] }

// ShallowAt returns the shallow size of the node with that rank.
func (s *Sizes) ShallowAt(r Rank) uint64 { return s.before[r+1] - s.before[r] }

// userRoots returns the root's children that are the program's own: global objects, and in old
// versions of Chrome the DOM.
func userRoots(g *snapshot.Graph) []snapshot.Node {
	var roots []snapshot.Node
	for _, link := range g.Out(snapshot.Root) {
		if n := link.To(); g.Types[n] != snapshot.Synthetic || isDOMRoot(g, n) {
			roots = append(roots, n)
		}
	}
	return roots
}

func isDOMRoot(g *snapshot.Graph, n snapshot.Node) bool {
	return g.Types[n] == snapshot.Synthetic && g.Strings.Is(g.Names[n], "(Document DOM trees)")
}
