package place

import (
	"slices"

	"github.com/heapscope/heapscope/snapshot"
)

// walk is a path as the graph has it.
type walk struct {
	start snapshot.Node
	moves []move
}

// move is a hop of a walk, which stands for repeat like it.
type move struct {
	hop
	repeat int
}

// visit is a node on a path, with the one before it.
type visit struct {
	from, node snapshot.Node
	repeat     int
}

// walkTo returns n's path with each loop cut down to one turn.
func (m *Map) walkTo(n snapshot.Node) walk { return m.walkAlong(n, m.From) }

// walkAlong is walkTo for any path, which from gives backward.
func (m *Map) walkAlong(n snapshot.Node, from func(snapshot.Node) snapshot.Node) walk {
	var visits []visit // from n upward
	for before := from(n); before != snapshot.Root; n, before = before, from(before) {
		visits = append(visits, visit{before, n, 1})
		if m.Folded(m.At(before)) && !m.IsPart(before) || m.g.Types[before].IsString() {
			visits = m.dropTurn(visits, m.spots[before])
		}
	}
	w := walk{start: n}
	for _, v := range slices.Backward(visits) {
		w.moves = append(w.moves, move{m.hopTo(v.from, v.node), v.repeat})
	}
	return w
}

// dropTurn is called when a path comes to a spot again. If that ends a second turn of a loop, the
// first turn goes and is counted in the second.
func (m *Map) dropTurn(visits []visit, at spot) []visit {
	isAt := func(v visit) bool { return m.spots[v.node] == at }
	first := slices.IndexFunc(visits, isAt)
	if first < 0 {
		return visits
	}
	length := slices.IndexFunc(visits[first+1:], isAt) + 1
	if length == 0 {
		return visits
	}
	turns := visits[first].repeat + 1
	visits = slices.Delete(visits, first, first+length)
	for i := first; i < len(visits); i++ {
		visits[i].repeat = turns
	}
	return visits
}

// hopTo returns the most telling of the edges from one node to another.
func (m *Map) hopTo(from, to snapshot.Node) hop {
	found := hop{from, m.g.FirstEdge[from]}
	for e, link := range m.g.Edges(from) {
		if link.To() == to {
			if found.edge = e; link.Type() != snapshot.WeakEdge && link.Type() != snapshot.ShortcutEdge {
				break
			}
		}
	}
	return found
}

// movesInto returns the way from a collection to one of its entries, through its table if it has one.
func (m *Map) movesInto(collection, entry snapshot.Node) []move {
	if h := m.hopTo(collection, entry); m.target(h) == entry {
		return []move{{h, 1}}
	}
	table, _ := m.g.Follow(collection, snapshot.InternalEdge, "table")
	return []move{{m.hopTo(collection, table), 1}, {m.hopTo(table, entry), 1}}
}

// movesBetween returns the part of n's path that comes after top, which must be on it.
func (m *Map) movesBetween(top, n snapshot.Node) []move {
	var moves []move
	for ; n != top; n = m.from[n] {
		moves = append(moves, move{m.hopTo(m.from[n], n), 1})
	}
	slices.Reverse(moves)
	return moves
}

func (m *Map) target(h hop) snapshot.Node { return m.g.Links[h.edge].To() }
