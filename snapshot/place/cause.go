package place

import (
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
)

// Cause is the kind of mistake that keeps a pile alive.
type Cause string

// The causes.
const (
	Collection   Cause = "collection"
	Listener     Cause = "listener"
	Timer        Cause = "timer"
	ClosureScope Cause = "closure-scope"
	Promise      Cause = "promise"
	WeakMapKey   Cause = "weakmap-key"
	DetachedDOM  Cause = "detached-dom"
	StringSlice  Cause = "string-slice"
	BufferView   Cause = "buffer-view"
	Global       Cause = "global"
	Chain        Cause = "chain"
	NativeHandle Cause = "native-handle"
	GrowingValue Cause = "growing-value" // a string, a buffer, or a collection of numbers
	Other        Cause = "other"
)

// mechanism is a list that the runtime keeps for the program.
type mechanism struct {
	cause Cause
	// from is the last object before the runtime's own structure starts.
	from snapshot.Node
}

// mechanismOf returns the runtime's list that a walk ends in. A list that the walk only passes
// through, on to a closure's variable, is not the holder.
func (t *Tracer) mechanismOf(w walk) mechanism {
	var found mechanism
	owner := w.start
	for _, m := range w.moves {
		to := t.target(m.hop)
		if t.isVariable(m.hop) {
			found = mechanism{}
		}
		cause := listEdgeCause(t.g.EdgeName(m.edge))
		if t.g.Types[to] == snapshot.Native || t.g.Types[to] == snapshot.Hidden {
			cause = listClassCause(t.g.Name(to))
		}
		if cause != "" && found.cause == "" {
			found = mechanism{cause, owner}
		}
		if !t.isPlumbing(m.from, to) {
			owner = to
		}
	}
	return found
}

func (t *Tracer) causeOf(trace *Trace, list mechanism, p Pile) Cause {
	cut := trace.Cut()
	kept := append([]Step{trace.Path[cut]}, trace.Keeps...)
	has := func(test func(Step) bool) bool { return slices.ContainsFunc(kept, test) }
	member := trace.Member().Node
	switch {
	case list.cause != "":
		return list.cause
	case p.Links > 0 && trace.Path[cut].Kind == VariableStep && cut == len(trace.Path)-1:
		return ClosureScope
	case trace.Callback != nil && trace.Path[cut].Kind == InternalStep && t.g.Types[member] == snapshot.Native:
		return NativeHandle
	case has(func(s Step) bool { return t.IsDetached(s.Node) }):
		return DetachedDOM
	case trace.Root.Kind == NativeRoot && !slices.ContainsFunc(trace.Path, func(s Step) bool { return s.Kind == VariableStep }):
		return NativeHandle
	case slices.ContainsFunc(trace.Keeps, func(s Step) bool { return s.Kind == WeakStep }):
		return WeakMapKey
	case has(func(s Step) bool { return t.g.Types[s.Node] == snapshot.SlicedString }):
		return StringSlice
	case p.Links > 0:
		return Chain
	case trace.Path[cut].Kind != EntryStep:
		return valueCause(t.classOf(member), &t.lexicon)
	case t.is(t.classOf(member), binary) && len(trace.Keeps) > 0:
		return BufferView
	case trace.Root.Kind == GlobalRoot && cut <= 1:
		return Global
	}
	return Collection
}

func valueCause(class symbol, l *lexicon) Cause {
	if class == classString || l.is(class, binary|container) {
		return GrowingValue
	}
	return Other
}

// IsDetached reports whether n is a DOM node that is in no document.
func (m *Map) IsDetached(n snapshot.Node) bool {
	if m.g.Types[n] != snapshot.Native || !m.is(m.classOf(n), element) {
		return false
	}
	if m.detached == nil {
		m.detached = class.Detached(m.g)
	}
	return m.detached.Has(uint32(n))
}
