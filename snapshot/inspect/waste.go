package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// WasteKind is a way of keeping memory that does no work.
type WasteKind string

// The kinds of waste.
const (
	DuplicateStrings WasteKind = "duplicate-strings"
	PinnedString     WasteKind = "string-slice"    // a large string that only a few slices of it keep
	DetachedDOM      WasteKind = "detached-dom"    // nodes that are in no document
	DeadVariable     WasteKind = "dead-variable"   // a closure's variable that no live function can read
	OversizedStore   WasteKind = "oversized-store" // an array or table with far more room than entries
)

// Waste is one kind of waste at one place.
type Waste struct {
	Kind    WasteKind    `json:"kind"`
	Holder  place.Holder `json:"holder"`
	Example place.Object `json:"example"`
	// Count is of spare copies, large strings, DOM nodes, instances of the variable, or stores.
	Count      int    `json:"count"`
	WastedSize uint64 `json:"wastedSize"`
	// Proven is false if WastedSize is an upper bound. A snapshot lacks the ends of long strings,
	// and mostly the lengths of slices, and does not tell an empty slot from a small integer.
	Proven bool `json:"proven"`
}

// WasteReport is what Waste finds.
type WasteReport struct {
	Items      []Waste  `json:"items"` // largest first
	NotChecked []string `json:"notChecked"`
}

const (
	leastWaste      = 8 << 10 // at one place
	mostWastePlaces = 10      // of each kind
)

// Waste finds the places where memory could be saved without losing anything that the program
// uses. Unless showStrings is set, it tells the contents of no string.
func (h *Heap) Waste(showStrings bool) *WasteReport {
	r := &WasteReport{Items: []Waste{}, NotChecked: []string{}}
	var groups []copies
	var work sync.WaitGroup
	work.Go(func() { groups = h.groupCopies(h.flatStrings(nil)) })
	h.WithTracer(showStrings, func(t *place.Tracer) {
		r.Items = slices.Concat(r.Items,
			h.pinnedStrings(t.Map).report(t, PinnedString), h.detachedTrees(t.Map).report(t, DetachedDOM),
			h.oversizedStores(t.Map).report(t, OversizedStore), h.deadVariables(t))
		work.Wait()
		r.Items = append(r.Items, h.spareCopies(t.Map, groups).report(t, DuplicateStrings)...)
		if t.Code != nil {
			r.NotChecked = append(r.NotChecked, t.Code.NotChecked()...)
		}
	})
	slices.SortStableFunc(r.Items, func(a, b Waste) int { return cmp.Compare(b.WastedSize, a.WastedSize) })
	return r
}

// ledger adds up one kind of waste by place.
type ledger map[place.ID]*account

type account struct {
	count           int
	bytes, heaviest uint64
	example         snapshot.Node // the heaviest
	unproven        bool
}

func (l ledger) add(at place.ID, n snapshot.Node, count int, bytes uint64, proven bool) {
	a := l[at]
	if a == nil {
		a = &account{example: n}
		l[at] = a
	}
	if bytes > a.heaviest {
		a.example, a.heaviest = n, bytes
	}
	a.count, a.bytes, a.unproven = a.count+count, a.bytes+bytes, a.unproven || !proven
}

// report names the largest accounts, but not the runtime's, about which nobody can do anything.
func (l ledger) report(t *place.Tracer, kind WasteKind) (found []Waste) {
	maps.DeleteFunc(l, func(at place.ID, a *account) bool { return a.bytes < leastWaste || t.Internal(at) })
	accounts := slices.SortedFunc(maps.Values(l), func(a, b *account) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.example, b.example))
	})
	for _, a := range accounts[:min(len(accounts), mostWastePlaces)] {
		found = append(found, Waste{kind, t.HolderOf(wholeOf(t.Map, a.example)), t.Describe(a.example), a.count, a.bytes, !a.unproven})
	}
	return found
}

// spareCopies charges all the copies of a text but its smallest to their places.
func (h *Heap) spareCopies(m *place.Map, groups []copies) ledger {
	l := ledger{}
	for _, g := range groups {
		kept := slices.IndexFunc(g.nodes, func(n snapshot.Node) bool { return h.flatSize(n) == g.least })
		// Copies mostly come in runs from one place.
		for start, end := 0, 0; start < len(g.nodes); start = end {
			at, count, bytes := m.At(g.nodes[start]), 0, uint64(0)
			for ; end < len(g.nodes) && m.At(g.nodes[end]) == at; end++ {
				if end != kept {
					count, bytes = count+1, bytes+h.flatSize(g.nodes[end])
				}
			}
			l.add(at, g.nodes[start], count, bytes, g.proven)
		}
	}
	return l
}

// pinnedStrings finds the strings that only slices keep, and that are large for so few of them.
func (h *Heap) pinnedStrings(m *place.Map) ledger {
	const leastForEachSlice = 512 // a text that is split into lines or words is all in use
	type use struct {
		slices, length uint64 // length is of all the slices, as far as it is known
		unknown        bool
	}
	uses, pinned := map[snapshot.Node]*use{}, column.NewBits(h.NodeCount())
	for _, slice := range h.nodesWhere(snapshot.SlicedString, func(n snapshot.Node) bool { return m.At(n) != place.Nowhere }) {
		parent, ok := h.Follow(slice, snapshot.InternalEdge, "parent")
		if !ok || h.flatSize(parent) < leastForEachSlice {
			continue
		}
		if !pinned.Has(uint32(parent)) {
			pinned.Add(uint32(parent))
			uses[parent] = &use{}
		}
		length, err := strconv.ParseUint(h.Strings.Text(h.noted(slice, "length")), 10, 32)
		u := uses[parent]
		u.slices, u.length, u.unknown = u.slices+1, u.length+length, u.unknown || err != nil
	}
	for n := snapshot.Node(0); len(uses) > 0 && int(n) < h.NodeCount(); n++ {
		for _, link := range h.Out(n) {
			if to := uint32(link.To()); pinned.Has(to) && retain.Keeps(link) && m.At(n) != place.Nowhere &&
				h.Types[n] != snapshot.SlicedString && h.Types[n] != snapshot.Synthetic {
				pinned.Remove(to)
			}
		}
	}
	l := ledger{}
	eachIn(pinned, 0, len(pinned), func(parent snapshot.Node) {
		if u, size := uses[parent], h.flatSize(parent); size >= u.slices*leastForEachSlice && size > 4*u.length {
			l.add(m.At(parent), m.From(parent), 1, size-u.length, !u.unknown)
		}
	})
	return l
}

// detachedTrees charges detached nodes, and what they retain, to the first place on their path that has any.
func (h *Heap) detachedTrees(m *place.Map) ledger {
	nodes := h.nodesWhere(snapshot.Native, func(n snapshot.Node) bool { return m.At(n) != place.Nowhere && m.IsDetached(n) })
	if len(nodes) == 0 {
		return nil
	}
	entries := make([]snapshot.Node, m.Len()) // indexed by place: a detached node at that first place
	for _, n := range nodes {
		if at := m.At(n); entries[at] == snapshot.Root || m.At(m.From(n)) != at && m.At(m.From(entries[at])) == at {
			entries[at] = n
		}
	}
	for p := place.Top + 1; int(p) < len(entries); p++ {
		entries[p] = cmp.Or(entries[m.Parent(p)], entries[p])
	}
	sizes, l, end := h.Retention(), ledger{}, retain.Rank(0)
	slices.SortFunc(nodes, func(a, b snapshot.Node) int { return cmp.Compare(sizes.Ranks[a], sizes.Ranks[b]) })
	for _, n := range nodes {
		bytes, entry := uint64(0), entries[m.At(n)]
		if rank := sizes.Ranks[n]; rank >= end { // otherwise an earlier one retains it
			bytes, end = sizes.RetainedAt(rank), sizes.Ends[rank]
		}
		l.add(m.At(entry), entry, 1, bytes, true)
	}
	return l
}

// oversizedStores finds the arrays and tables whose entries fill far less than V8 lets them when
// it grows or shrinks them. One with no entry in sight is taken to be full of numbers.
func (h *Heap) oversizedStores(m *place.Map) ledger {
	const (
		header, slot = 16, 8
		elementRoom  = 4 * slot  // an array grows by half
		tableRoom    = 32 * slot // an entry has up to four slots, and a table may be a quarter full
	)
	l := ledger{}
	for _, store := range h.nodesWhere(snapshot.Array, func(n snapshot.Node) bool { return h.Sizes.Of(n) > header+elementRoom && m.IsPart(n) }) {
		owner, size := m.From(store), h.Sizes.Of(store)-header
		var used, room uint64
		var seen bool
		if h.Strings.Is(h.Names[store], "(object elements)") && h.Strings.Is(h.Names[owner], "Array") {
			used, room = h.leadingElements(owner), elementRoom
			seen = used > 0
		} else if table, ok := m.TableOf(owner); ok && table == store {
			used, seen = h.slotsInUse(table)
			room = tableRoom
		}
		if seen && size > max(used, 1)*room && (room == elementRoom || size >= leastWaste) {
			l.add(m.At(owner), owner, 1, size-used*room/4, false)
		}
	}
	return l
}

// leadingElements returns how far an array's elements reach, small integers aside.
func (h *Heap) leadingElements(array snapshot.Node) (length uint64) {
	for e, link := range h.Edges(array) {
		if link.Type() == snapshot.ElementEdge {
			length = max(length, uint64(h.EdgeNames[e])+1)
		}
	}
	return length
}

// slotsInUse counts the slots of a table that have an object, and reports whether any has an
// object or the hole that a deleted one leaves.
func (h *Heap) slotsInUse(table snapshot.Node) (used uint64, seen bool) {
	for e, link := range h.Edges(table) {
		if link.Type() == snapshot.InternalEdge && h.Strings.Is(h.EdgeNames[e], "map") {
			continue
		}
		to := link.To()
		if seen = true; h.Types[to] != snapshot.Hidden && h.Types[to] != snapshot.Native ||
			!h.Strings.Is(h.Names[to], "system / Hole") && !h.Strings.Is(h.Names[to], "system / Oddball") {
			used++
		}
	}
	return used, seen
}

func (h *Heap) deadVariables(t *place.Tracer) (found []Waste) {
	if t.Code == nil {
		return nil
	}
	sizes := h.Retention()
	variables := t.Code.UnusedVariables(evidence.Query{MinBytes: leastWaste, Weight: func(env, value snapshot.Node) uint64 {
		if t.From(value) != env {
			return 0
		}
		return sizes.Retained(value)
	}})
	variables = slices.DeleteFunc(variables, func(v evidence.UnusedVariable) bool { return !v.Dead })
	slices.SortStableFunc(variables, func(a, b evidence.UnusedVariable) int { return cmp.Compare(b.Bytes, a.Bytes) })
	for _, v := range variables[:min(len(variables), mostWastePlaces)] {
		example := t.Describe(h.Links[v.Heaviest].To())
		holder := place.Holder{Name: v.Declaration.Name, Class: example.Class, Location: place.LocationAt(v.Declaration)}
		found = append(found, Waste{DeadVariable, holder, example, len(v.Slots), v.Bytes, true})
	}
	return found
}
