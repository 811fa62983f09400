package retain

import (
	"iter"

	"github.com/heapscope/heapscope/snapshot"
)

// Rank is a node's position in a preorder walk of the dominator tree. The root has rank 0, and
// the nodes that a node dominates have the ranks that follow its own.
type Rank uint32

// Tree is a dominator tree. Nodes that nothing strong leads to are children of the root.
type Tree struct {
	Ranks []Rank // indexed by Node

	// Indexed by Rank.
	Nodes   []snapshot.Node
	Ends    []Rank // the first rank that is not in this one's subtree
	Parents []Rank // the root is its own parent
}

// Dominator returns the nearest node that is on every path from the root to n.
func (t *Tree) Dominator(n snapshot.Node) snapshot.Node { return t.Nodes[t.Parents[t.Ranks[n]]] }

// Dominates reports whether every path from the root to b leads through a. A node dominates itself.
func (t *Tree) Dominates(a, b snapshot.Node) bool {
	return t.Ranks[a] <= t.Ranks[b] && t.Ranks[b] < t.Ends[t.Ranks[a]]
}

// Children yields the nodes whose dominator is n.
func (t *Tree) Children(n snapshot.Node) iter.Seq[snapshot.Node] {
	return func(yield func(snapshot.Node) bool) {
		rank := t.Ranks[n]
		for child := rank + 1; child < t.Ends[rank]; child = t.Ends[child] {
			if !yield(t.Nodes[child]) {
				return
			}
		}
	}
}
