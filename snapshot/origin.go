package snapshot

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
)

// Location is where a closure's parameter list, or an object's constructor, is in a script.
// Lines and columns start at 0, and columns count UTF-16 code units.
type Location struct {
	Node         Node
	ScriptID     uint32
	Line, Column uint32
}

// LocationOf returns n's location, if it has one.
func (g *Graph) LocationOf(n Node) (Location, bool) {
	i, found := slices.BinarySearchFunc(g.Locations, n, func(l Location, n Node) int { return cmp.Compare(l.Node, n) })
	if !found {
		return Location{}, false
	}
	return g.Locations[i], true
}

// sortLocations orders the locations by node. Of several for one node the last stays, as in DevTools.
func (g *Graph) sortLocations() {
	located := column.NewBits(g.NodeCount())
	for _, l := range g.Locations {
		located.Add(uint32(l.Node))
	}
	ranks, count := located.Ranks()
	sorted := column.Make[Location](count)
	for _, l := range g.Locations {
		sorted[ranks.Of(uint32(l.Node))] = l
	}
	column.Release(g.Locations)
	g.Locations = sorted
}

// TraceFunction is a frame of an allocation stack. Lines and columns start at 1, and are 0 if
// unknown. V8 gives the function's start; the built-in engine gives the allocating expression.
type TraceFunction struct {
	ID           uint32
	Name, Script Name
	ScriptID     uint32
	Line, Column uint32
}

// TraceNode is one allocation stack: a frame, called from its parent's stack.
type TraceNode struct {
	ID          uint32 // what Graph.TraceIDs holds
	Function    uint32 // an index into Graph.TraceFunctions
	Parent      int    // an index into Graph.TraceNodes, or -1
	Count, Size uint64 // of all that was allocated here, dead objects included
}

// Sample ties a moment of a heap timeline to the ids that were in use by then.
type Sample struct {
	Microseconds uint64
	LastID       ID
}
