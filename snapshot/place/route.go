package place

import (
	"slices"

	"github.com/heapscope/heapscope/snapshot"
)

// Route is a way through one reference that need not be on any of a Map's own paths.
type Route struct {
	// Cut is the reference.
	Cut snapshot.Edge
	// Before returns the node before another on the way from a root to Cut, as Map.From does.
	Before func(snapshot.Node) snapshot.Node
	// Onward leads on from Cut's target, which is its first node.
	Onward []snapshot.Node
}

// TraceRoute tells a route as Trace tells a pile. Keeps is the way onward.
func (t *Tracer) TraceRoute(r Route) Trace {
	from := t.g.From(r.Cut)
	w := t.walkAlong(from, r.Before)
	w.moves = append(w.moves, move{hop{from, r.Cut}, 1})
	before, places := map[snapshot.Node]snapshot.Node{}, map[ID]int64{}
	for i, n := range r.Onward {
		if places[t.At(n)] = 1; i > 0 {
			before[n] = r.Onward[i-1]
		}
	}
	onward := t.walkAlong(r.Onward[len(r.Onward)-1], func(n snapshot.Node) snapshot.Node { return before[n] }).moves
	// A cut at the runtime's plumbing is told as one at the first object beyond it.
	for len(onward) > 0 && t.isPlumbing(w.moves[len(w.moves)-1].from, onward[0].from) {
		w.moves, onward = append(w.moves, onward[0]), onward[1:]
	}
	trace := Trace{Keeps: t.steps(onward)}
	trace.Root, trace.Path = t.tell(w)
	member := t.target(w.moves[len(w.moves)-1].hop)
	if len(trace.Path) == 0 {
		trace.Path = []Step{{Edge: "(root)", Object: t.Describe(member), Repeat: 1, Kind: InternalStep}}
	}
	trace.Path[len(trace.Path)-1].Cut = true
	trace.Class = trace.Member().Class

	list := t.mechanismOf(w)
	if list.cause != "" || !t.isProgramRoot(trace.Root) {
		if callback, _, ok := t.findCallback(member, func(p ID) int64 { return places[p] }); ok && slices.Contains(r.Onward, callback) {
			described := t.Describe(callback)
			trace.Callback = &described
		}
	}
	trace.Cause = t.causeOf(&trace, list, Pile{})
	if trace.Cause == GrowingValue {
		trace.Cause = Other // nothing is known to grow
	}
	trace.Holder = t.holderOf(&trace, list)
	trace.Holder = holderOrRoot(&trace)
	return trace
}

// holderOrRoot names the root if that has the reference itself, for which it has no name.
func holderOrRoot(trace *Trace) Holder {
	switch direct := len(trace.Path) == 1 && trace.Callback == nil; {
	case direct && trace.Root.Kind == StackRoot:
		return Holder{Name: "(the stack)", Class: trace.Root.Name}
	case direct && trace.Root.Kind == NativeRoot:
		return Holder{Name: "(the runtime's native code)", Class: trace.Root.Name}
	}
	return trace.Holder
}

// HolderOf names the last reference on n's own path.
func (t *Tracer) HolderOf(n snapshot.Node) Holder {
	if from := t.from[n]; t.Internal(t.At(n)) && t.g.Types[from] == snapshot.Code {
		if source, ok := t.g.Follow(from, snapshot.InternalEdge, "source"); ok && source == n {
			return Holder{Name: "(a script's source)", Class: compiledCode}
		}
	}
	switch {
	case t.At(n) == Nowhere:
		return Holder{Name: "(nothing)"}
	case t.Internal(t.At(n)):
		return RuntimeHolder()
	}
	trace := t.Trace(Pile{Member: n, Weight: func(ID) int64 { return 0 }})
	return holderOrRoot(&trace)
}

const compiledCode = "(compiled code)"

// RuntimeHolder stands for all that the runtime holds for itself, at Internal places.
func RuntimeHolder() Holder {
	return Holder{Name: "(compiled code and the runtime's caches)", Class: compiledCode}
}

// Owner returns the object whose backing store n is, or else n. A piece of a string is its own.
func (m *Map) Owner(n snapshot.Node) snapshot.Node {
	for m.IsPart(n) && !m.g.Types[n].IsString() {
		n = m.from[n]
	}
	return n
}

// Repeats reports whether n's references may only repeat those that its Owner has by name, as a
// dictionary's or an array's store does.
func (m *Map) Repeats(n snapshot.Node) bool {
	return m.Owner(n) != n && !m.isTable(m.from[n], n)
}

// IsGlobalCell reports whether n is the cell of a global variable, which the global object also
// has as a property.
func (m *Map) IsGlobalCell(n snapshot.Node) bool {
	t := m.g.Types[n]
	return (t == snapshot.Hidden || t == snapshot.Native) && m.g.Strings.Is(m.g.Names[n], "system / PropertyCell")
}

// Labeller returns a function that numbers the strong edges of n. Edges get one number if they are
// one variable or field, and all the entries of a collection get one.
func (m *Map) Labeller(n snapshot.Node) func(snapshot.Edge) uint32 {
	known, isMap := false, false
	return func(e snapshot.Edge) uint32 {
		label := m.labelOf(e, m.g.Links[e].Type())
		if label == labelDoubtful {
			if !known {
				known, isMap = true, m.looksLikeMap(n)
			}
			if label = labelKey; !isMap {
				label = m.doubtfulField(m.g.EdgeNames[e])
			}
		}
		if label == labelKey {
			label = labelIndex
		}
		return uint32(label)
	}
}
