package place

import "github.com/heapscope/heapscope/snapshot"

// Slot says what an edge of a Map's or Set's table is. With neither field set it is a member of a
// Set, or the one part of a Map's entry that is not a small integer.
type Slot struct {
	IsKey bool
	Key   snapshot.Node // whose value this is, or the root
}

// TableOf returns the node that has the entries of n, if n is a Map or a Set.
func (m *Map) TableOf(n snapshot.Node) (snapshot.Node, bool) {
	table, ok := m.g.Follow(n, snapshot.InternalEdge, "table")
	return table, ok && m.isTable(n, table)
}

// IsTable reports whether n has the entries of a Map or a Set, which is From(n).
func (m *Map) IsTable(n snapshot.Node) bool {
	if !m.isTable(m.from[n], n) {
		return false
	}
	table, _ := m.TableOf(m.from[n])
	return table == n
}

// SlotOf describes e, an edge of table, if that is the table of a Map or a Set.
func (m *Map) SlotOf(table snapshot.Node, e snapshot.Edge) (Slot, bool) {
	if !m.IsTable(table) || !m.isSlot(e) {
		return Slot{}, false
	}
	if key, ok := m.keyBefore(table, e); ok {
		return Slot{Key: key}, true
	}
	if e+1 == m.g.FirstEdge[table+1] {
		return Slot{}, true
	}
	_, isKey := m.keyBefore(table, e+1)
	return Slot{IsKey: isKey}, true
}
