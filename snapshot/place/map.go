package place

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Map has the path and the place of every object of one graph. It shares its Table's rule on
// concurrent use, except for At, IsPart and From.
type Map struct {
	reading

	// Indexed by Node.
	spots []spot
	from  []snapshot.Node

	// Order has the objects that have a place, each after the one that its path comes from.
	// Backing stores are left out.
	Order []snapshot.Node

	files   map[uint32]string        // by script id
	scripts map[snapshot.Node]string // the file of each script's own environment

	detached column.Bits // nil until asked for
}

// spot is a place's ID, with a bit for being only a part of an object there.
type spot uint32

const partBit spot = 1 << 31

// Graph returns the graph that m maps.
func (m *Map) Graph() *snapshot.Graph { return m.g }

// At returns n's place.
func (m *Map) At(n snapshot.Node) ID { return ID(m.spots[n] &^ partBit) }

// IsPart reports whether n is a backing store, or a piece of a string, and so has its owner's place.
func (m *Map) IsPart(n snapshot.Node) bool { return m.spots[n]&partBit != 0 }

// From returns the node before n on its path. That is the root for the first object of a path.
func (m *Map) From(n snapshot.Node) snapshot.Node { return m.from[n] }

// Release gives m's memory back at once. m must not be used afterwards.
func (m *Map) Release() {
	column.Release(m.spots)
	column.Release(m.from)
	column.Release(m.Order)
	column.Release(m.meaningOf)
}

// urgency orders the edges that the search puts off. It takes one only when no other is left,
// so an object that the program holds is never put down to the runtime.
type urgency uint8

const (
	now       urgency = iota
	forHandle         // native code holds it
	forRealm          // a realm or the inside of a dictionary does
	forStack
	forInternal
	urgencies
)

// search is the breadth-first search that fills a Map.
type search struct {
	*Map
	done    int // how much of Order has had its edges followed
	placed  column.Bits
	closed  column.Bits            // placed, or internal and put off: half of all edges lead to such a node
	pending [urgencies]column.Bits // the targets of later
	later   [urgencies][]hop
	warmed  uint32          // keeps the reads of warm from being optimised away
	stores  []snapshot.Node // whose contents their owners have better edges to
}

// hop is an edge with the node that it leaves.
type hop struct {
	from snapshot.Node
	edge snapshot.Edge
}

// NewMap finds the place of each of g's objects, and adds the new ones to t.
func NewMap(g *snapshot.Graph, t *Table) *Map {
	n := g.NodeCount()
	m := &Map{
		reading: newReading(g, t),
		spots:   column.Make[spot](n), from: column.Make[snapshot.Node](n), Order: column.Make[snapshot.Node](n)[:0],
		files: map[uint32]string{}, scripts: map[snapshot.Node]string{},
	}
	s := &search{Map: m, placed: column.NewBits(n), closed: column.NewBits(n)}
	for u := now + 1; u < urgencies; u++ {
		s.pending[u] = column.NewBits(n)
	}
	s.settle(snapshot.Root, snapshot.Root, spot(Top))
	for _, a := range m.anchors() {
		if s.placed.Has(uint32(a.node)) {
			continue
		}
		at := step{Top, labelScript, t.intern(word{specialWord, portableName(a.name)})}
		if a.name == "" {
			at = step{Top, labelIndex, m.classOf(a.node)}
		}
		s.settle(snapshot.Root, a.node, spot(t.next(at)))
		m.Order = append(m.Order, a.node)
	}
	for e, link := range g.Edges(snapshot.Root) {
		if link.Type() != snapshot.WeakEdge {
			s.putOff(forHandle, hop{snapshot.Root, e})
		}
	}
	for s.spread(); s.resume(); {
		s.spread()
	}
	return m
}

func (s *search) settle(from, n snapshot.Node, at spot) {
	s.placed.Add(uint32(n))
	s.closed.Add(uint32(n))
	s.spots[n], s.from[n] = at, from
}

func (s *search) putOff(u urgency, h hop) {
	if to := uint32(s.g.Links[h.edge].To()); !s.pending[u].Has(to) {
		s.pending[u].Add(to)
		s.later[u] = append(s.later[u], h)
	}
}

func (s *search) spread() {
	const batch = 64
	for s.done < len(s.Order) {
		next := s.Order[s.done:min(s.done+batch, len(s.Order))]
		s.done += len(next)
		s.warm(next)
		for _, n := range next {
			s.expand(n)
		}
	}
}

// warm reads what expand is about to. In a loop with no branch that depends on them, the
// processor waits for all these lines of memory at once rather than for one after another.
func (s *search) warm(nodes []snapshot.Node) {
	g, sum := s.g, uint32(0)
	for _, n := range nodes {
		if first := g.FirstEdge[n]; int(first) < len(g.Links) {
			to := g.Links[first].To()
			sum += uint32(s.spots[n]) + uint32(g.EdgeNames[first]) + uint32(g.Types[to]) + uint32(g.Names[to]) + uint32(s.spots[to]) + uint32(s.from[to])
		}
	}
	s.warmed = sum
}

// resume takes the most urgent of the edges that were put off, and reports whether there were any.
func (s *search) resume() bool {
	for u := now + 1; u < urgencies; u++ {
		if stores := s.stores; u == forRealm && len(stores) > 0 {
			s.stores = nil
			for _, store := range stores {
				s.expand(store)
			}
			return true
		}
		hops := s.later[u]
		s.later[u] = nil
		for _, h := range hops {
			link := s.g.Links[h.edge]
			if to := link.To(); !s.placed.Has(uint32(to)) {
				at := step{s.At(h.from), labelIndex, classInternal}
				if u != forInternal {
					at.class = s.classOf(to)
				}
				if at.class != classInternal {
					at.label = s.labelOf(h.edge, link.Type())
				}
				s.settle(h.from, to, spot(s.next(at)))
				s.Order = append(s.Order, to)
			}
		}
		if len(hops) > 0 {
			return true
		}
	}
	return false
}

// expand follows n's edges to the objects that have no place yet.
func (s *search) expand(n snapshot.Node) {
	g, here := s.g, s.At(n)
	at := &s.places[here]
	isInternal, isObject := at.internal, at.class == classObject
	keys := noSymbol // what n's doubtful properties are
	first, passed := g.FirstEdge[n], s.closed
	if isInternal {
		passed = s.placed
	}
	for i, link := range g.Out(n) {
		to, t := link.To(), link.Type()
		if passed.Has(uint32(to)) || t == snapshot.WeakEdge {
			continue
		}
		if isInternal {
			s.settle(n, to, spot(here))
			s.Order = append(s.Order, to)
			continue
		}
		e := first + snapshot.Edge(i)
		class := s.classOf(to)
		if u := s.urgencyOf(n, e, t, class); u != now {
			if s.putOff(u, hop{n, e}); class == classInternal {
				s.closed.Add(uint32(to))
			}
			continue
		}
		label := s.labelOf(e, t)
		switch label {
		case labelStore:
			s.attach(n, to)
			continue
		case labelDoubtful:
			if keys == noSymbol {
				keys = labelDoubtful
				if s.looksLikeMap(n) {
					keys = labelKey
				}
			}
			if label = keys; label == labelDoubtful && s.places[here].children >= mostChildren {
				label = s.crowdedField(g.EdgeNames[e])
			} else if label == labelDoubtful {
				label = s.doubtfulField(g.EdgeNames[e])
			}
		}
		if isObject && class == classObject && t == snapshot.PropertyEdge && label != labelKey && s.hasProperty(to, g.EdgeNames[e]) {
			class = classLink
		}
		s.settle(n, to, spot(s.next(step{here, label, class})))
		s.Order = append(s.Order, to)
	}
}

func (s *search) urgencyOf(n snapshot.Node, e snapshot.Edge, t snapshot.EdgeType, class symbol) urgency {
	switch traits := s.traits[class]; {
	case traits&internal != 0:
		return forInternal
	case traits&stack != 0:
		return forStack
	case traits&realm != 0, t == snapshot.ShortcutEdge, t == snapshot.WeakTableEdge:
		return forRealm
	case t == snapshot.InternalEdge && s.g.Types[n] != snapshot.Object && s.is(s.places[s.At(n)].class, realm) && isRealmCache(s.g.EdgeName(e)):
		return forInternal
	}
	return now
}

// attach makes a backing store part of its owner. The entries of a Map or Set are then its owner's
// own. What other stores hold, their owners have named edges to, apart from a dictionary's keys.
func (s *search) attach(owner, store snapshot.Node) {
	s.settle(owner, store, s.spots[owner]|partBit)
	switch t := s.g.Types[store]; {
	case t.IsString():
		s.Order = append(s.Order, store) // a rope may be millions deep
	case t == snapshot.Array && s.g.Strings.Is(s.g.Names[store], "") && !s.IsPart(owner):
		s.expand(store)
	case len(s.g.Out(store)) > 1:
		s.stores = column.Append(s.stores, store)
	}
}
