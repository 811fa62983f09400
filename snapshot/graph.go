// Package snapshot holds a JavaScript heap as a graph, and reads and writes it in V8's
// .heapsnapshot format.
//
// A Graph is a set of columns: one array for each field, indexed by Node or by Edge, with each
// node's edges side by side. Nothing is allocated for a single node, and strings stay as the file
// had them until they are asked for. Read checks every index once, so code that walks a Graph
// checks none. A Graph is safe for concurrent reading.
package snapshot

import (
	"iter"
	"slices"
	"strconv"
)

// Node is a position in a Graph's node columns. It means nothing in another Graph; an ID does.
type Node uint32

// Root is the node from which the heap is reachable.
const Root Node = 0

// MaxNodes is the most nodes that a Graph can hold: what a Link has room for.
const MaxNodes = 1 << 28

// MaxEdges is the most edges that a Graph can hold.
const MaxEdges = 2_000_000_000

// Edge is a position in a Graph's edge columns.
type Edge uint32

// ID names an object in every snapshot that one process writes, until its ids are reset.
// JavaScript objects have odd ids, which rise with time.
type ID uint32

// NodeType is V8's coarse kind of a node.
type NodeType uint8

// The node types, in V8's order. A file may define more; see Graph.TypeNames.
const (
	Hidden NodeType = iota
	Array           // a backing store, not a JavaScript Array
	String
	Object
	Code
	Closure
	RegExp
	Number
	Native
	Synthetic
	ConsString
	SlicedString
	Symbol
	BigInt
	ObjectShape
)

// IsString reports whether t is a flat, concatenated or sliced string.
func (t NodeType) IsString() bool { return t == String || t == ConsString || t == SlicedString }

func nodeTypeNames() []string {
	return []string{
		"hidden", "array", "string", "object", "code", "closure", "regexp", "number", "native",
		"synthetic", "concatenated string", "sliced string", "symbol", "bigint", "object shape",
	}
}

// EdgeType says how one node refers to another.
type EdgeType uint8

// The edge types, in V8's order. Files have the last two as internal edges with a telling name.
const (
	ContextEdge   EdgeType = iota // a variable in an environment
	ElementEdge                   // numbered
	PropertyEdge                  //
	InternalEdge                  //
	HiddenEdge                    // numbered
	ShortcutEdge                  //
	WeakEdge                      //
	WeakKeyEdge                   // from a WeakMap's key to its value
	WeakTableEdge                 // from a WeakMap's table to a value
)

// Numbered reports whether edges of this type have an index in place of a name.
func (t EdgeType) Numbered() bool { return t == ElementEdge || t == HiddenEdge }

// stored returns the type that stands for t in a file.
func (t EdgeType) stored() EdgeType {
	if t > WeakEdge {
		return InternalEdge
	}
	return t
}

// String returns V8's name for the type.
func (t EdgeType) String() string { return edgeTypeNames()[t.stored()] }

func edgeTypeNames() []string {
	return []string{"context", "element", "property", "internal", "hidden", "shortcut", "weak"}
}

// Link is an edge's type and target in one word, which is all that most traversals read.
type Link uint32

// NewLink returns the link of an edge of type t that leads to a node.
func NewLink(t EdgeType, to Node) Link { return Link(to)<<4 | Link(t) }

// Type returns the edge's type.
func (l Link) Type() EdgeType { return EdgeType(l & 15) }

// To returns the edge's target.
func (l Link) To() Node { return Node(l >> 4) }

// Detachedness says whether a DOM node is in a document.
type Detachedness uint8

// The states of a DOM node, by V8's numbers.
const (
	UnknownAttachment Detachedness = iota
	Attached
	Detached
)

// Graph is one heap snapshot.
type Graph struct {
	// Indexed by Node.
	Types        []NodeType
	Names        []Name
	IDs          []ID
	Sizes        Sizes
	FirstEdge    []Edge         // with one more entry, so that FirstEdge[n+1] ends n's edges
	Detachedness []Detachedness // nil if the file has none
	TraceIDs     []uint32       // the TraceNode of the allocation, or 0; nil if the file has none

	// Indexed by Edge.
	Links     []Link
	EdgeNames []Name // an index in place of a Name if the type is Numbered

	Strings   Strings
	TypeNames []string   // indexed by NodeType
	Locations []Location // sorted by node

	TraceFunctions []TraceFunction
	TraceNodes     []TraceNode // a parent comes before its children
	Samples        []Sample

	// ExtraNativeBytes is memory that the embedder reported without a node.
	ExtraNativeBytes uint64

	// Engine is nil unless the built-in engine wrote the snapshot.
	Engine *EngineData
}

// NodeCount returns the number of nodes.
func (g *Graph) NodeCount() int { return len(g.Types) }

// EdgeCount returns the number of edges.
func (g *Graph) EdgeCount() int { return len(g.Links) }

// Name returns n's name: a constructor's, a function's, or the start of a string's contents.
func (g *Graph) Name(n Node) string { return g.Strings.Text(g.Names[n]) }

// Out returns the links of n's edges, the first of which is FirstEdge[n].
func (g *Graph) Out(n Node) []Link { return g.Links[g.FirstEdge[n]:g.FirstEdge[n+1]] }

// Edges yields n's edges in order.
func (g *Graph) Edges(n Node) iter.Seq2[Edge, Link] {
	return func(yield func(Edge, Link) bool) {
		for e, end := g.FirstEdge[n], g.FirstEdge[n+1]; e < end; e++ {
			if !yield(e, g.Links[e]) {
				return
			}
		}
	}
}

// EdgeName returns e's name, or its index in decimal.
func (g *Graph) EdgeName(e Edge) string {
	if g.Links[e].Type().Numbered() {
		return strconv.FormatUint(uint64(g.EdgeNames[e]), 10)
	}
	return g.Strings.Text(g.EdgeNames[e])
}

// From returns the node that e leaves, in logarithmic time.
func (g *Graph) From(e Edge) Node {
	low, high := 0, g.NodeCount()
	for low < high {
		if middle := (low + high) / 2; g.FirstEdge[middle+1] <= e {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return Node(low)
}

// Follow returns the target of n's last edge with that type and name. V8 lists internal edges
// after the variables and properties, of which a bundle's scope has tens of thousands.
func (g *Graph) Follow(n Node, t EdgeType, name string) (Node, bool) {
	names := g.EdgeNames[g.FirstEdge[n]:]
	for i, link := range slices.Backward(g.Out(n)) {
		if link.Type() == t && g.Strings.Is(names[i], name) {
			return link.To(), true
		}
	}
	return Root, false
}

// TotalSize returns the bytes of the whole heap, as DevTools counts them.
func (g *Graph) TotalSize() uint64 {
	total := g.ExtraNativeBytes
	for n := range Node(g.NodeCount()) {
		total += g.Sizes.Of(n)
	}
	return total
}
