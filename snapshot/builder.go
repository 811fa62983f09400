package snapshot

import "fmt"

// Builder makes a Graph. Nodes and edges may be added in any order; a node's edges keep theirs.
// The first node is the root.
type Builder struct {
	// Graph is under construction. Callers fill in its optional columns and tables, such as
	// Locations, TraceIDs and Engine, themselves.
	Graph Graph

	from    []Node // indexed by Edge, in the order of adding
	ordered bool   // whether from never falls
	names   map[string]Name
}

// NewBuilder returns a Builder with room for that many nodes and edges. It grows beyond them.
func NewBuilder(nodes, edges int) *Builder {
	b := &Builder{from: make([]Node, 0, edges), ordered: true, names: map[string]Name{}}
	b.Graph = Graph{
		Types:     make([]NodeType, 0, nodes),
		Names:     make([]Name, 0, nodes),
		IDs:       make([]ID, 0, nodes),
		Sizes:     Sizes{small: make([]uint32, 0, nodes)},
		Links:     make([]Link, 0, edges),
		EdgeNames: make([]Name, 0, edges),
		TypeNames: nodeTypeNames(),
	}
	b.Graph.Strings.Add("<dummy>") // V8's first entry, which DevTools takes for "no name"
	return b
}

// Intern returns the string table's entry for text, which it adds if there is none.
func (b *Builder) Intern(text string) Name {
	name, ok := b.names[text]
	if !ok {
		name = b.Graph.Strings.Add(text)
		b.names[text] = name
	}
	return name
}

// AddNode adds a node and returns it. Nodes are numbered from 0 in the order of adding.
func (b *Builder) AddNode(t NodeType, name Name, id ID, size uint64) Node {
	g := &b.Graph
	n := Node(len(g.Types))
	g.Types = append(g.Types, t)
	g.Names = append(g.Names, name)
	g.IDs = append(g.IDs, id)
	g.Sizes.small = append(g.Sizes.small, 0)
	g.Sizes.Set(n, size)
	return n
}

// AddEdge adds an edge between nodes that need not have been added yet. name is an index if the
// type is Numbered. The edges of a WeakMap entry are internal edges that PairName names.
func (b *Builder) AddEdge(from Node, t EdgeType, name Name, to Node) {
	if count := len(b.from); count > 0 && from < b.from[count-1] {
		b.ordered = false
	}
	b.from = append(b.from, from)
	b.Graph.Links = append(b.Graph.Links, NewLink(t.stored(), to))
	b.Graph.EdgeNames = append(b.Graph.EdgeNames, name)
}

// Build checks the graph and returns it. The Builder must not be used afterwards.
func (b *Builder) Build() (*Graph, error) {
	g := &b.Graph
	if g.NodeCount() == 0 || g.NodeCount() > MaxNodes {
		return nil, fmt.Errorf("a snapshot holds 1 to %d nodes, not %d", MaxNodes, g.NodeCount())
	}
	g.FirstEdge = make([]Edge, g.NodeCount()+1)
	for e, from := range b.from {
		if to := g.Links[e].To(); int(max(from, to)) >= g.NodeCount() {
			return nil, fmt.Errorf("an edge joins nodes %d and %d, but there are only %d", from, to, g.NodeCount())
		}
		g.FirstEdge[from+1]++
	}
	for n := range g.NodeCount() {
		g.FirstEdge[n+1] += g.FirstEdge[n]
	}
	for _, l := range g.Locations {
		if int(l.Node) >= g.NodeCount() {
			return nil, fmt.Errorf("node %d has a location, but there are only %d", l.Node, g.NodeCount())
		}
	}
	if !b.ordered {
		b.groupEdges()
	}
	g.sortLocations()
	g.markPairs()
	return g, nil
}

func (b *Builder) groupEdges() {
	g := &b.Graph
	next := append([]Edge(nil), g.FirstEdge...)
	links, names := make([]Link, len(g.Links)), make([]Name, len(g.Links))
	for e, from := range b.from {
		links[next[from]], names[next[from]] = g.Links[e], g.EdgeNames[e]
		next[from]++
	}
	g.Links, g.EdgeNames = links, names
}
