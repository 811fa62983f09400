package place

import (
	"iter"
	"strconv"

	"github.com/heapscope/heapscope/snapshot"
)

// Entries yields what n holds as a collection: its elements, the values of its keys, or the keys
// and values of its table. Unlike paths, this does not depend on who else holds them.
func (m *Map) Entries(n snapshot.Node) iter.Seq[snapshot.Node] {
	return func(yield func(snapshot.Node) bool) {
		g := m.g
		for e, link := range g.Edges(n) {
			switch to := link.To(); link.Type() {
			case snapshot.ElementEdge:
				if !yield(to) {
					return
				}
			case snapshot.PropertyEdge:
				if m.mayBeKey(e) && !yield(to) {
					return
				}
			case snapshot.InternalEdge:
				if !m.isTable(n, to) {
					continue
				}
				for slot, entry := range g.Edges(to) {
					if m.isSlot(slot) && !m.isHole(entry.To()) && !yield(entry.To()) {
						return
					}
				}
			}
		}
	}
}

func (m *Map) mayBeKey(e snapshot.Edge) bool {
	label := m.known(m.g.EdgeNames[e]).property
	if label == noSymbol {
		label = m.labelOf(e, snapshot.PropertyEdge)
	}
	return label == labelKey || label == labelDoubtful
}

// isTable reports whether store is the hash table of owner, a Map or a Set.
func (m *Map) isTable(owner, store snapshot.Node) bool {
	return m.g.Types[store] == snapshot.Array && m.IsPart(store) && m.from[store] == owner && m.g.Strings.Is(m.g.Names[store], "")
}

func (m *Map) isSlot(e snapshot.Edge) bool {
	return m.g.Links[e].Type() == snapshot.InternalEdge && m.labelOf(e, snapshot.InternalEdge) == labelIndex
}

// isHole recognises what V8 leaves in the slots of a deleted entry until it rebuilds the table.
func (m *Map) isHole(n snapshot.Node) bool {
	t := m.g.Types[n]
	return (t == snapshot.Hidden || t == snapshot.Native) && m.is(m.classOf(n), plumbing)
}

// EntryWidth returns how many of what Entries yields make one entry: 2 for a Map whose keys and
// values are both objects, and otherwise 1.
func (m *Map) EntryWidth(n snapshot.Node) int {
	table, ok := m.g.Follow(n, snapshot.InternalEdge, "table")
	if !ok {
		return 1
	}
	for e, link := range m.g.Edges(table) {
		if _, paired := m.keyBefore(table, e); paired && !m.isHole(link.To()) {
			return 2
		}
	}
	return 1
}

// keyBefore returns the key whose value is at e, an edge of a hash table. A value's slot follows
// its key's, and small integers leave gaps.
func (m *Map) keyBefore(table snapshot.Node, e snapshot.Edge) (snapshot.Node, bool) {
	if e == m.g.FirstEdge[table] {
		return snapshot.Root, false
	}
	slot, err := strconv.Atoi(m.g.EdgeName(e))
	return m.g.Links[e-1].To(), err == nil && m.g.EdgeName(e-1) == strconv.Itoa(slot-1)
}
