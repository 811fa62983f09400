package place

import (
	"slices"

	"github.com/heapscope/heapscope/snapshot"
)

// Pile is a group of objects that one holder keeps: the entries of a collection, the links of a
// recursive structure, or one large value.
type Pile struct {
	// Member is a typical one. Its own path is the pile's, unless Collection is set.
	Member snapshot.Node
	// Collection has Member among its entries. It is the root if there is no such collection.
	Collection snapshot.Node
	// Links is the number of objects in a recursive structure, or 0. Member must then be one
	// whose path comes through another at its place.
	Links int
	// Weight returns the bytes at and below a place that are of interest.
	Weight func(ID) int64
}

// Holder is what keeps a pile alive.
type Holder struct {
	// Name is what to search the source for, in at most eight words.
	Name     string    `json:"name"`
	Class    string    `json:"class"`
	Location *Location `json:"location,omitempty"`
}

// Trace is the story of a pile.
type Trace struct {
	Cause  Cause  `json:"cause"`
	Holder Holder `json:"holder"`
	Class  string `json:"class"` // of the members
	Root   Root   `json:"root"`
	// Path leads from Root to one member. Exactly one of its steps is the one to cut.
	Path []Step `json:"path"`
	// Keeps goes on from there to where the member's bytes are.
	Keeps []Step `json:"keeps"`
	// Callback is the program's function that a list of the runtime holds, if there is one.
	Callback *Object `json:"callback,omitempty"`
}

// Cut returns the index in Path of the reference to cut.
func (t *Trace) Cut() int { return slices.IndexFunc(t.Path, func(s Step) bool { return s.Cut }) }

// Member returns the object that the reference to cut leads to.
func (t *Trace) Member() Object { return t.Path[t.Cut()].Object }

// Trace tells what holds a pile, and what the pile holds.
func (t *Tracer) Trace(p Pile) Trace {
	w, loop := t.walkInto(p)
	member := w.start
	if len(w.moves) > 0 {
		member = t.target(w.moves[len(w.moves)-1].hop)
	}
	if wrapper, ok := t.g.Follow(member, snapshot.InternalEdge, wrapperEdge); ok && loop == nil {
		w.moves, member = append(w.moves, move{t.hopTo(member, wrapper), 1}), wrapper
	}
	var trace Trace
	trace.Root, trace.Path = t.tell(w)
	if len(trace.Path) == 0 {
		trace.Path = []Step{{Edge: "(root)", Object: t.Describe(member), Repeat: 1, Kind: InternalStep}}
	}
	trace.Path[t.markLoop(&trace, loop, p.Links)].Cut = true

	mechanism := t.mechanismOf(w)
	var keeps []move
	if mechanism.cause != "" || !t.isProgramRoot(trace.Root) || t.g.Types[member] == snapshot.Closure {
		if callback, way, ok := t.findCallback(member, p.Weight); ok {
			described := t.Describe(callback)
			trace.Callback = &described
			if p.Weight(t.At(callback)) > 0 {
				keeps, member = way, callback
			}
		}
	}
	trace.Keeps = t.steps(append(keeps, t.heaviestWay(member, p.Weight)...))
	trace.Class = trace.Member().Class
	trace.Cause = t.causeOf(&trace, mechanism, p)
	trace.Holder = t.holderOf(&trace, mechanism)
	return trace
}

// walkInto returns the way to a pile's member, and how many of its moves are one turn of a loop.
func (t *Tracer) walkInto(p Pile) (w walk, loop []move) {
	switch {
	case p.Collection != snapshot.Root:
		w = t.walkTo(p.Collection)
		w.moves = append(w.moves, t.movesInto(p.Collection, p.Member)...)
		return w, nil
	case p.Links == 0:
		return t.walkTo(p.Member), nil
	}
	first := t.from[p.Member]
	for t.spots[first] != t.spots[p.Member] {
		first = t.from[first]
	}
	w, loop = t.walkTo(first), t.movesBetween(first, p.Member)
	if !slices.ContainsFunc(loop, func(m move) bool { return !t.isPlumbing(m.from, t.target(m.hop)) }) {
		return w, nil // how the runtime links its own list is of no interest
	}
	// A loop through a variable is a chain of closures, and the variable is the link to break.
	turn := loop
	if i := slices.IndexFunc(loop, func(m move) bool { return t.isVariable(m.hop) }); i >= 0 {
		for i+1 < len(loop) && t.isPlumbing(loop[i].from, t.target(loop[i].hop)) {
			i++
		}
		turn = loop[:i+1]
	}
	w.moves = append(w.moves, turn...)
	return w, loop
}

// markLoop gives the last turn of the path its count, and returns the index of the step to cut.
func (t *Tracer) markLoop(trace *Trace, loop []move, links int) int {
	last := len(trace.Path) - 1
	if len(loop) == 0 {
		return last
	}
	entry := max(last-len(t.steps(loop)), 0)
	for i := entry + 1; i <= last; i++ {
		trace.Path[i].Repeat = max(links, 2)
	}
	if trace.Path[last].Kind == VariableStep {
		return last
	}
	return entry
}

func (t *Tracer) isProgramRoot(root Root) bool {
	return root.Kind == ScriptRoot && !IsRuntimeScript(root.Name)
}

// heaviestWay follows the weight down from n for as long as a good part of all of it goes one way.
func (t *Tracer) heaviestWay(n snapshot.Node, weight func(ID) int64) []move {
	const longest, leastShare = 24, 4
	var moves []move
	seen := []ID{t.At(n)}
	for len(moves) < longest {
		next, most := snapshot.Root, int64(0)
		t.eachHeld(n, func(held snapshot.Node) {
			if at := t.At(held); weight(at) > most && t.Parent(at) == t.At(n) && !slices.Contains(seen, at) {
				next, most = held, weight(at)
			}
		})
		if most == 0 || most*leastShare < weight(seen[0]) || t.Internal(t.At(next)) {
			break
		}
		if t.is(t.classOf(n), element) && t.is(t.classOf(next), element) {
			break // an element's bytes are in its whole tree
		}
		moves, seen, n = append(moves, t.movesInto(n, next)...), append(seen, t.At(next)), next
	}
	// The bytes of a slice are in its parent. Anything else that ends in plumbing ends before it.
	if parent, ok := t.g.Follow(n, snapshot.InternalEdge, "parent"); ok && t.g.Types[n] == snapshot.SlicedString {
		return append(moves, move{t.hopTo(n, parent), 1})
	}
	for len(moves) > 0 && t.is(t.classOf(t.target(moves[len(moves)-1].hop)), plumbing) {
		moves = moves[:len(moves)-1]
	}
	return moves
}

// eachHeld visits what n refers to strongly, directly or through its table.
func (t *Tracer) eachHeld(n snapshot.Node, visit func(snapshot.Node)) {
	for _, link := range t.g.Out(n) {
		switch to := link.To(); {
		case link.Type() == snapshot.WeakEdge, link.Type() == snapshot.WeakTableEdge:
		case t.isTable(n, to):
			for e, entry := range t.g.Edges(to) {
				if t.isSlot(e) {
					visit(entry.To())
				}
			}
		case !t.IsPart(to):
			visit(to)
		}
	}
}

// findCallback returns the nearest of the program's closures that a member holds, and the way to
// it. It goes only through what belongs to the pile, and prefers the user's code to a library's.
func (t *Tracer) findCallback(member snapshot.Node, weight func(ID) int64) (snapshot.Node, []move, bool) {
	const mostVisited = 500
	from := map[snapshot.Node]snapshot.Node{member: member}
	found := snapshot.Root
	for queue := []snapshot.Node{member}; len(queue) > 0 && len(from) < mostVisited; queue = queue[1:] {
		n := queue[0]
		if at := t.Locate(n); at != nil && t.g.Types[n] == snapshot.Closure && !IsRuntimeScript(at.File) {
			if found == snapshot.Root || !isLibrary(at.File) {
				found = n
			}
			if !isLibrary(at.File) {
				break
			}
		}
		if n != member && (weight(t.At(n)) <= 0 || t.At(n) == t.At(member) || t.Internal(t.At(n))) {
			continue
		}
		t.eachHeld(n, func(held snapshot.Node) {
			if _, seen := from[held]; !seen && len(from) < mostVisited {
				from[held] = n
				queue = append(queue, held)
			}
		})
	}
	var way []move
	for n := found; found != snapshot.Root && n != member; n = from[n] {
		way = append(t.movesInto(from[n], n), way...)
	}
	return found, way, found != snapshot.Root
}
