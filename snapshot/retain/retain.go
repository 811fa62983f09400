// Package retain works out what keeps each object alive and how much each keeps: dominators,
// shallow and retained sizes, and distances from the roots.
//
// Every rule is that of Chrome DevTools, so that the figures equal those of its Memory panel.
// Nothing recurses, as real heaps have lists that are millions of links long.
package retain

import (
	"math"
	"sort"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Sizes has the dominator tree of a graph and the sizes that follow from it.
type Sizes struct {
	*Tree

	// The shallow sizes of all earlier ranks add up to before[rank], and to more after a carry.
	before  []uint32
	carries []carry
}

// carry has what a sum has above 32 bits, from a rank on.
type carry struct {
	from Rank
	high uint64
}

// Measure computes the dominator tree and the sizes.
func Measure(g *snapshot.Graph) *Sizes {
	s := &Sizes{Tree: Dominators(g)}
	shallow := ShallowSizes(g)
	s.before = column.Make[uint32](len(s.Nodes) + 1)
	var total, high uint64
	for rank, n := range s.Nodes {
		total += shallow.Of(n)
		s.before[rank+1] = uint32(total)
		if total-high > math.MaxUint32 {
			high = total &^ math.MaxUint32
			s.carries = append(s.carries, carry{Rank(rank + 1), high})
		}
	}
	return s
}

// between returns the shallow sizes of the ranks from one up to another.
func (s *Sizes) between(from, to Rank) uint64 {
	if s.carries == nil {
		return uint64(s.before[to] - s.before[from])
	}
	return s.sumBefore(to) - s.sumBefore(from)
}

func (s *Sizes) sumBefore(r Rank) uint64 {
	sum := uint64(s.before[r])
	if next := sort.Search(len(s.carries), func(i int) bool { return s.carries[i].from > r }); next > 0 {
		sum += s.carries[next-1].high
	}
	return sum
}

// Retained returns the bytes that would be freed if nothing referred to n.
func (s *Sizes) Retained(n snapshot.Node) uint64 { return s.RetainedAt(s.Ranks[n]) }

// RetainedAt returns the retained size of the node with that rank.
func (s *Sizes) RetainedAt(r Rank) uint64 { return s.between(r, s.Ends[r]) }

// Shallow returns n's size by the rule of ShallowSizes.
func (s *Sizes) Shallow(n snapshot.Node) uint64 { return s.ShallowAt(s.Ranks[n]) }

// ShallowAt returns the shallow size of the node with that rank.
func (s *Sizes) ShallowAt(r Rank) uint64 { return s.between(r, r+1) }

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
