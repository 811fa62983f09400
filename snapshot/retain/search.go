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

	vertexOf []vertex // indexed by Node

	// Indexed by vertex.
	nodes   []snapshot.Node
	parents []vertex
	semis   []vertex        // the lowest vertex with an edge to this one
	cursors []snapshot.Edge // where to go on once a child is done
	later   predecessors    // the higher vertices with an edge to this one

	owned   column.Bits     // by the page; nil while the search is inside it
	skipped []snapshot.Node // owned, but perhaps through no edge that counts
}

func searchAll(g *snapshot.Graph) *search {
	n := g.NodeCount()
	s := &search{
		g:        g,
		vertexOf: column.Make[vertex](n),
		nodes:    column.Make[snapshot.Node](n + 1),
		parents:  column.Make[vertex](n + 1),
		semis:    column.Make[vertex](n + 1),
		cursors:  column.Make[snapshot.Edge](n + 1),
		later:    predecessors{heads: column.Make[uint32](n + 1)},
	}
	s.enter(snapshot.Root, rootVertex)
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

func (s *search) enter(n snapshot.Node, parent vertex) vertex {
	s.count++
	v := s.count
	s.vertexOf[n], s.nodes[v], s.parents[v], s.semis[v] = v, n, parent, parent
	return v
}

// fromRoot follows an edge from the root to start, and searches on from there.
func (s *search) fromRoot(start snapshot.Node) {
	if v := s.vertexOf[start]; v != 0 {
		s.semis[v] = rootVertex
		return
	}
	links, firstEdge, vertexOf := s.g.Links, s.g.FirstEdge, s.vertexOf
	v := s.enter(start, rootVertex)
	e, end := firstEdge[start], firstEdge[start+1]
	outside := s.isOutside(start)
	for {
		for e == end {
			if v = s.parents[v]; v == rootVertex {
				return
			}
			n := s.nodes[v]
			e, end, outside = s.cursors[v], firstEdge[n+1], s.isOutside(n)
		}
		link := links[e]
		e++
		to := link.To()
		if t := link.Type(); !counts(t) {
			if t != snapshot.WeakEdge && s.owned == nil && vertexOf[to] == 0 {
				s.skipped = append(s.skipped, to)
			}
			continue
		}
		if outside && s.owned.Has(uint32(to)) {
			continue
		}
		switch w := vertexOf[to]; {
		case w == 0:
			s.cursors[v] = e
			v = s.enter(to, v)
			e, end, outside = firstEdge[to], firstEdge[to+1], s.isOutside(to)
		case w > v:
			s.semis[w] = min(s.semis[w], v)
		case w < v:
			s.later.add(w, v)
		}
	}
}

func counts(t snapshot.EdgeType) bool { return t < snapshot.ShortcutEdge || t == snapshot.WeakKeyEdge }

func (s *search) isOutside(n snapshot.Node) bool { return s.owned != nil && !s.owned.Has(uint32(n)) }

// markOwned ends the search of the page. The page owns what was found, and what the strong edges
// that the search passed over lead to.
func (s *search) markOwned() {
	s.owned = column.NewBits(s.g.NodeCount())
	for _, n := range s.nodes[rootVertex+1 : s.count+1] {
		s.owned.Add(uint32(n))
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
	retained := column.NewBits(len(s.vertexOf))
	var unreached []snapshot.Node
	for i, v := range s.vertexOf {
		if v != 0 {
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
		if s.vertexOf[n] == 0 {
			s.enter(n, rootVertex)
		}
	}
}

// predecessors is a linked list for each vertex. Entries are kept in blocks, so none ever moves.
type predecessors struct {
	heads  []uint32 // indexed by vertex: an entry's number, or 0
	blocks []*[predecessorBlock]predecessor
	count  uint32
}

type predecessor struct {
	from vertex
	next uint32
}

const predecessorBlock = 1 << 18

func (p *predecessors) add(to, from vertex) {
	p.count++
	if int(p.count/predecessorBlock) == len(p.blocks) {
		p.grow()
	}
	*p.entry(p.count) = predecessor{from, p.heads[to]}
	p.heads[to] = p.count
}

func (p *predecessors) grow() {
	p.blocks = append(p.blocks, (*[predecessorBlock]predecessor)(column.Make[predecessor](predecessorBlock)))
}

func (p *predecessors) entry(number uint32) *predecessor {
	return &p.blocks[number/predecessorBlock][number%predecessorBlock]
}
