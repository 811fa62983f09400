package inspect

import (
	"math"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Reference is an edge, with the node at its far end.
type Reference struct {
	Edge string        `json:"edge"`
	Kind ReferenceKind `json:"kind"`
	Item
}

// ReferenceKind says how one node refers to another.
type ReferenceKind string

// The kinds of reference.
const (
	VariableReference ReferenceKind = "variable"
	PropertyReference ReferenceKind = "property"
	EntryReference    ReferenceKind = "entry"    // an element, or a key or value of a collection
	WeakMapReference  ReferenceKind = "weakmap"  // holds a value while both its key and its WeakMap live
	InternalReference ReferenceKind = "internal" // the runtime's own
	WeakReference     ReferenceKind = "weak"     // keeps nothing alive
)

// Order is what a list is sorted by.
type Order string

// The orders.
const (
	ByRetainedSize Order = "retained" // largest first
	ByShallowSize  Order = "shallow"  // largest first
	ByDistance     Order = "distance" // nearest first
	AsStored       Order = "stored"
)

// scorer returns the function that gives a node a higher score, below 1<<60, the earlier it comes.
func (h *Heap) scorer(order Order) func(snapshot.Node) uint64 {
	switch order {
	case AsStored:
		return func(snapshot.Node) uint64 { return 0 }
	case ByShallowSize:
		return h.Retention().Shallow
	case ByDistance:
		distances := h.Distances()
		return func(n snapshot.Node) uint64 { return uint64(math.MaxUint32 - uint32(distances[n])) } // unreachable is last
	}
	return h.Retention().Retained
}

// Properties returns what n refers to, with the entries of a Map or Set as its own. What the
// program put there comes before what the runtime did.
func (h *Heap) Properties(n snapshot.Node, order Order, page Page) (list List[Reference]) {
	const program = 1 << 60
	score := h.scorer(order)
	h.WithTracer(true, func(t *place.Tracer) {
		own, slots := len(h.Out(n)), 0
		table, hasTable := t.TableOf(n)
		if hasTable {
			slots = len(h.Out(table))
		}
		edges := rank(own+slots, page, func(r *ranking, from, to int) {
			for i := from; i < to; i++ {
				e := h.FirstEdge[n] + snapshot.Edge(i)
				if i >= own {
					e = h.FirstEdge[table] + snapshot.Edge(i-own)
				}
				switch link := h.Links[e]; {
				case i >= own && link.Type() == snapshot.InternalEdge && h.Strings.Is(h.EdgeNames[e], "map"):
				case i >= own, h.isProgramEdge(e):
					r.add(program|score(link.To()), uint32(e))
				default:
					r.add(score(link.To()), uint32(e))
				}
			}
		})
		list = listOf(edges, func(e uint32) Reference { return h.reference(t, snapshot.Edge(e), h.Links[e].To()) })
	})
	return list
}

func (h *Heap) isProgramEdge(e snapshot.Edge) bool {
	t := h.Links[e].Type()
	return t == snapshot.ContextEdge || t == snapshot.ElementEdge || t == snapshot.PropertyEdge && !h.Strings.Is(h.EdgeNames[e], "__proto__")
}

// Retainers returns what refers to n, with a Map or Set in place of its table. The one on n's path
// comes first, so following the first retainers leads to a root. Then come the nearest to a root,
// and last the weak ones.
func (h *Heap) Retainers(n snapshot.Node, page Page) (list List[Reference]) {
	const strong, onPath = 1 << 60, 1 << 61
	nearness := h.scorer(ByDistance)
	h.WithTracer(true, func(t *place.Tracer) {
		before := t.From(n)
		edges := rank(h.EdgeCount(), page, func(r *ranking, from, to int) {
			owner := h.From(snapshot.Edge(from))
			for i, link := range h.Links[from:to] {
				if link.To() != n {
					continue
				}
				e := snapshot.Edge(from + i)
				for h.FirstEdge[owner+1] <= e {
					owner++
				}
				score := nearness(owner)
				if link.Type() != snapshot.WeakEdge {
					if score |= strong; owner == before {
						score |= onPath
					}
				}
				r.add(score, uint32(e))
			}
		})
		list = listOf(edges, func(e uint32) Reference {
			retainer := h.From(snapshot.Edge(e))
			if _, isEntry := t.SlotOf(retainer, snapshot.Edge(e)); isEntry {
				retainer = t.From(retainer)
			}
			return h.reference(t, snapshot.Edge(e), retainer)
		})
	})
	return list
}

func (h *Heap) reference(t *place.Tracer, e snapshot.Edge, far snapshot.Node) Reference {
	name, kind := h.wordEdge(t, e)
	return Reference{name, kind, h.item(t, far)}
}

func (h *Heap) wordEdge(t *place.Tracer, e snapshot.Edge) (string, ReferenceKind) {
	name, from := h.EdgeName(e), h.From(e)
	switch edgeType := h.Links[e].Type(); {
	case edgeType == snapshot.ContextEdge:
		return name, VariableReference
	case edgeType == snapshot.WeakEdge:
		return name, WeakReference
	case edgeType == snapshot.WeakKeyEdge:
		return "value for this key", WeakMapReference
	case edgeType == snapshot.WeakTableEdge:
		return "value", WeakMapReference
	case edgeType == snapshot.ElementEdge && h.Types[from] == snapshot.Object:
		return "[" + name + "]", EntryReference
	case edgeType == snapshot.PropertyEdge && name != "__proto__":
		return name, PropertyReference
	}
	if slot, ok := t.SlotOf(from, e); ok {
		return h.wordSlot(slot), EntryReference
	}
	if h.Links[e].Type().Numbered() {
		name = "[" + name + "]"
	}
	return name, InternalReference
}

func (h *Heap) wordSlot(slot place.Slot) string {
	switch {
	case slot.IsKey:
		return "[key]"
	case slot.Key == snapshot.Root:
		return "[entry]"
	case h.Types[slot.Key].IsString():
		return "[" + h.valueOf(slot.Key) + "]"
	}
	return "[value]"
}

// held describes nodes, each with the last reference of its path: the name that it goes by.
func (h *Heap) held(nodes List[uint32]) (list List[Reference]) {
	h.WithTracer(true, func(t *place.Tracer) {
		edges := h.lastEdges(t, nodes.Items)
		list = listOf(nodes, func(i uint32) Reference {
			n := snapshot.Node(i)
			if e, ok := edges[n]; ok {
				return h.reference(t, e, n)
			}
			return Reference{Kind: InternalReference, Item: h.item(t, n)}
		})
	})
	return list
}

// lastEdges finds the edge that ends each node's path, unless that leaves a root. It reads the
// edges of an array once, however many of the nodes are in it.
func (h *Heap) lastEdges(t *place.Tracer, nodes []uint32) map[snapshot.Node]snapshot.Edge {
	const sieveSize = 1 << 14
	var sieve [sieveSize]bool
	wanted, missing := map[snapshot.Node]bool{}, map[snapshot.Node]int{}
	for _, i := range nodes {
		if n := snapshot.Node(i); h.Types[t.From(n)] != snapshot.Synthetic && !wanted[n] {
			wanted[n], sieve[n%sieveSize] = true, true
			missing[t.From(n)]++
		}
	}
	edges := map[snapshot.Node]snapshot.Edge{}
	for from, count := range missing {
		for e, link := range h.Edges(from) {
			if to := link.To(); sieve[to%sieveSize] && wanted[to] && t.From(to) == from && link.Type() != snapshot.WeakEdge {
				edges[to], wanted[to] = e, false
				if count--; count == 0 {
					break
				}
			}
		}
	}
	return edges
}
