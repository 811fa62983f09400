package shape

import (
	"slices"
	"strconv"

	"github.com/heapscope/heapscope/snapshot"
)

// hidden is a hidden class, which V8 calls a map.
type hidden struct {
	node   snapshot.Node
	parent *hidden
	added  []snapshot.Node // the keys that it has and its parent lacks: strings and symbols
	count  int             // of all its keys
	depth  int

	layout  *layout // of its plain objects, if it has any
	objects int     // that have this hidden class or one that comes from it
	visit   int     // the latest count that included it
}

// keySet stands for some names in any order. It is the sum of their hashes.
type keySet uint64

func setOf(name snapshot.Name) keySet {
	// The finalizer of SplitMix64, so that sums of small numbers do not collide.
	x := uint64(name) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return keySet(x ^ x>>31)
}

// deepest is above V8's limit of 1,020 properties. It bounds the work on a damaged file.
const deepest = 1100

// forest reads hidden classes from a graph as they are asked for.
type forest struct {
	g      *snapshot.Graph
	byNode map[snapshot.Node]*hidden
	all    []*hidden // a parent comes before its children
	// descriptors has the keys of each of V8's descriptor arrays.
	descriptors map[snapshot.Node][]snapshot.Node
	// transitionKeys has the key under which each hidden class is in a transition array.
	transitionKeys map[snapshot.Node]snapshot.Node
}

func newForest(g *snapshot.Graph) forest {
	return forest{
		g: g, byNode: map[snapshot.Node]*hidden{},
		descriptors: map[snapshot.Node][]snapshot.Node{}, transitionKeys: map[snapshot.Node]snapshot.Node{},
	}
}

func (f *forest) follow(n snapshot.Node, edge string) (snapshot.Node, bool) {
	return f.g.Follow(n, snapshot.InternalEdge, edge)
}

func (f *forest) hidden(n snapshot.Node) *hidden {
	var unread []snapshot.Node
	h := f.byNode[n]
	for ok := true; h == nil && ok && len(unread) < deepest; {
		unread = append(unread, n)
		if n, ok = f.follow(n, "back_pointer"); ok {
			h = f.byNode[n]
		}
	}
	for _, n := range slices.Backward(unread) {
		if known := f.byNode[n]; known != nil { // The back pointers form a ring.
			h = known
		} else {
			h = f.read(n, h)
		}
	}
	return h
}

func (f *forest) read(n snapshot.Node, parent *hidden) *hidden {
	h := &hidden{node: n}
	if parent != nil && parent.depth < deepest {
		h.parent, h.depth, h.count = parent, parent.depth+1, parent.count
	}
	h.added = f.addedKeys(h)
	h.count += len(h.added)
	if array, ok := f.follow(n, "transitions"); ok {
		links := f.g.Out(array)
		for i := 1; i < len(links); i++ {
			if links[i].Type() == snapshot.WeakEdge && links[i-1].Type() != snapshot.WeakEdge {
				f.transitionKeys[links[i].To()] = links[i-1].To()
			}
		}
	}
	f.byNode[n] = h
	f.all = append(f.all, h)
	return h
}

// addedKeys finds what a transition adds. The built-in engine says so. In V8 a hidden class shares
// its descriptor array with those that come from it, and Node does not write how much of that is
// whose. But a root shares its array with none, and a transition adds the next key unless it is
// filed under another: a symbol that stands for freezing, or for a new kind of elements.
func (f *forest) addedKeys(h *hidden) []snapshot.Node {
	if key, ok := f.follow(h.node, "key"); ok {
		return []snapshot.Node{key}
	}
	array, ok := f.follow(h.node, "descriptors")
	if !ok {
		return nil
	}
	keys := f.keysIn(array)
	if h.parent == nil {
		return keys
	}
	if key, filed := f.transitionKeys[h.node]; len(keys) <= h.count || filed && key != keys[h.count] {
		return nil
	}
	return keys[h.count : h.count+1]
}

// keysIn returns the keys of a descriptor array, which are in every third slot.
func (f *forest) keysIn(array snapshot.Node) []snapshot.Node {
	keys, ok := f.descriptors[array]
	if ok {
		return keys
	}
	for e, link := range f.g.Edges(array) {
		if link.Type() == snapshot.InternalEdge && len(keys) < deepest && f.g.Strings.Is(f.g.EdgeNames[e], strconv.Itoa(3*len(keys))) {
			keys = append(keys, link.To())
		}
	}
	f.descriptors[array] = keys
	return keys
}

// keys returns all of a hidden class's keys, in order.
func (h *hidden) keys() []snapshot.Node {
	keys := make([]snapshot.Node, h.count)
	for ; h != nil; h = h.parent {
		copy(keys[h.count-len(h.added):], h.added)
	}
	return keys
}
