package retain

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// vertex is a node's number in depth-first order. The root is 1, and 0 is no vertex.
type vertex = uint32

const rootVertex vertex = 1

// search is a depth-first search over the edges that count for dominators. Those are all but
//
//   - weak edges, and a WeakMap table's edges to its values;
//   - shortcut edges, unless they start at the root;
//   - edges from outside into what the page owns, unless they start at the root. The page owns
//     what its global objects reach, so a stack slot or a handle takes no object from its holder.
type search struct {
	g     *snapshot.Graph
	count vertex

	marks []mark // indexed by Node

	// Indexed by vertex.
	parents []vertex
	entries []snapshot.Edge // from the parent, unless that is the root

	// predecessors has a run for each vertex that may be reached again, in the order of those
	// vertices: room for the vertices with a further edge to it, and then itself with runEnd set.
	predecessors []vertex
	rooted       []vertex // those with a further edge from the root

	owned   column.Bits     // by the page; nil while the search is inside it
	skipped []snapshot.Node // owned, but perhaps through no edge that counts
}

const runEnd vertex = 1 << 31

// mark has all that an edge needs to know of its target, so that it waits for memory once.
type mark struct {
	vertex vertex
	// slot is the latest of the node's predecessors to be filled, or 0 if it has no run. Until the
	// node is reached it is the number of edges to it.
	slot uint32
}

func searchAll(g *snapshot.Graph) *search {
	n := g.NodeCount()
	s := &search{
		g:       g,
		marks:   column.Make[mark](n + 1),
		parents: column.Make[vertex](n + 1),
		entries: column.Make[snapshot.Edge](n + 1),
	}
	s.predecessors = append(column.Make[vertex](s.countEdges() + 1)[:0], runEnd)
	s.enterFromRoot(snapshot.Root)
	// Searching the page first finds out what it owns at no further cost.
	for _, link := range g.Out(snapshot.Root) {
		if link.Type() == snapshot.ShortcutEdge || link.Type() == snapshot.ElementEdge && isDOMRoot(g, link.To()) {
			s.fromRoot(link.To())
		}
	}
	s.markOwned()
	for _, link := range g.Out(snapshot.Root) {
		if t := link.Type(); t != snapshot.WeakEdge && t != snapshot.WeakTableEdge {
			s.fromRoot(link.To())
		}
	}
	if int(s.count) < n {
		s.adoptUnreached()
	}
	return s
}

// countEdges counts the edges to each node, and returns the length of all runs.
func (s *search) countEdges() (length int) {
	marks := s.marks
	for _, link := range s.g.Links {
		if counts(link.Type()) {
			marks[link.To()].slot++
		}
	}
	for _, m := range marks {
		run := int(m.slot)
		if run == 1 {
			run = 0
		}
		length += run
	}
	return length
}

// enterFromRoot makes n a child of the root. No other edge to it can then matter.
func (s *search) enterFromRoot(n snapshot.Node) vertex {
	s.marks[n].slot = 0
	return s.enter(n, rootVertex)
}

func (s *search) enter(n snapshot.Node, parent vertex) vertex {
	s.count++
	v, m := s.count, &s.marks[n]
	s.parents[v] = parent
	last := 0
	if m.slot > 1 {
		last = len(s.predecessors) + int(m.slot) - 1
		s.predecessors = append(s.predecessors[:last], v|runEnd)
	}
	*m = mark{v, uint32(last)}
	return v
}

// fromRoot follows an edge from the root to start, and searches on from there.
func (s *search) fromRoot(start snapshot.Node) {
	if v := s.marks[start].vertex; v != 0 {
		s.rooted = append(s.rooted, v)
		return
	}
	links, firstEdge, marks := s.g.Links, s.g.FirstEdge, s.marks
	top := s.enterFromRoot(start)
	v := top
	e, end := firstEdge[start], firstEdge[start+1]
	outside := s.isOutside(start)
	for {
		for e == end {
			if v == top {
				return
			}
			n := start
			if e, v = s.entries[v]+1, s.parents[v]; v != top {
				n = links[s.entries[v]].To()
			}
			end, outside = firstEdge[n+1], s.isOutside(n)
		}
		link := links[e]
		e++
		to := link.To()
		m := &marks[to]
		switch t := link.Type(); {
		case !counts(t):
			if t != snapshot.WeakEdge && s.owned == nil && m.vertex == 0 {
				s.skipped = append(s.skipped, to)
			}
		case outside && s.owned.Has(uint32(to)):
		case m.vertex == 0:
			v = s.enter(to, v)
			s.entries[v] = e - 1
			e, end, outside = firstEdge[to], firstEdge[to+1], s.isOutside(to)
		case m.slot != 0:
			m.slot--
			s.predecessors[m.slot] = v
		}
	}
}

func counts(t snapshot.EdgeType) bool { return t < snapshot.ShortcutEdge || t == snapshot.WeakKeyEdge }

func (s *search) isOutside(n snapshot.Node) bool { return s.owned != nil && !s.owned.Has(uint32(n)) }

// markOwned ends the search of the page. The page owns what was found, and what the strong edges
// that the search passed over lead to.
func (s *search) markOwned() {
	s.owned = column.NewBits(s.g.NodeCount())
	for n, m := range s.marks {
		if m.vertex > rootVertex {
			s.owned.Add(uint32(n))
		}
	}
	for stack := s.skipped; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if s.owned.Has(uint32(n)) {
			continue
		}
		s.owned.Add(uint32(n))
		for _, link := range s.g.Out(n) {
			if link.Type() != snapshot.WeakEdge {
				stack = append(stack, link.To())
			}
		}
	}
	s.skipped = nil
}

// adoptUnreached gives the root an edge to each node that has no retainer, and searches from
// those. What is left after that hangs off the root, and its edges do not count.
func (s *search) adoptUnreached() {
	retained := column.NewBits(s.g.NodeCount())
	var unreached []snapshot.Node
	for i, m := range s.marks[:s.g.NodeCount()] {
		if m.vertex != 0 {
			continue
		}
		n := snapshot.Node(i)
		unreached = append(unreached, n)
		for _, link := range s.g.Out(n) {
			if to := link.To(); to != n && counts(link.Type()) && (!s.isOutside(n) || s.isOutside(to)) {
				retained.Add(uint32(to))
			}
		}
	}
	for _, n := range unreached {
		if !retained.Has(uint32(n)) {
			s.fromRoot(n)
		}
	}
	for _, n := range unreached {
		if s.marks[n].vertex == 0 {
			s.enterFromRoot(n)
		}
	}
}
