package class

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// DetachedPrefix starts the class name of a DOM node that is in no document.
const DetachedPrefix = "Detached "

// Detached returns the native nodes that are in no document. A state spreads from the nodes that
// have one in the file to the native nodes that they refer to, and being attached wins.
func Detached(g *snapshot.Graph) column.Bits {
	detached, settled := column.NewBits(g.NodeCount()), column.NewBits(g.NodeCount())
	if g.Detachedness == nil {
		for n, t := range g.Types {
			if t == snapshot.Native && g.Strings.HasPrefix(g.Names[n], DetachedPrefix) {
				detached.Add(uint32(n))
			}
		}
		return detached
	}
	var stacks [snapshot.Detached + 1][]snapshot.Node
	settle := func(n snapshot.Node, state snapshot.Detachedness) {
		if g.Types[n] != snapshot.Native || settled.Has(uint32(n)) {
			return
		}
		settled.Add(uint32(n))
		stacks[state] = append(stacks[state], n)
		if state == snapshot.Detached {
			detached.Add(uint32(n))
		}
	}
	for n, state := range g.Detachedness {
		if state == snapshot.Attached || state == snapshot.Detached {
			settle(snapshot.Node(n), state)
		}
	}
	for _, state := range []snapshot.Detachedness{snapshot.Attached, snapshot.Detached} {
		for i := 0; i < len(stacks[state]); i++ {
			for _, link := range g.Out(stacks[state][i]) {
				if t := link.Type(); t != snapshot.HiddenEdge && t != snapshot.WeakEdge {
					settle(link.To(), state)
				}
			}
		}
	}
	return detached
}
