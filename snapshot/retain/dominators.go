package retain

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Dominators computes g's dominator tree by Semi-NCA (Georgiadis, "Linear-Time Algorithms for
// Dominators and Related Problems", 2005). Each step takes over the arrays that the one before
// has finished with.
func Dominators(g *snapshot.Graph) *Tree {
	s := searchAll(g)
	semis := column.Reuse[vertex](s.cursors)
	copy(semis, s.parents)
	for _, v := range s.rooted {
		semis[v] = rootVertex
	}
	forest := column.Reuse[branch](s.marks)
	for v, parent := range s.parents {
		forest[v] = branch{parent, semis[v]}
	}
	semidominators(semis, s.predecessors, forest)
	column.Release(s.predecessors)
	nearestCommonAncestors(s.parents, semis, column.Reuse[jump](forest))
	return rank(s, semis, column.Reuse[Rank](forest))
}

// branch is a vertex of a forest with path compression. lowest is the lowest semidominator from
// the vertex up to, but without, its ancestor.
type branch struct{ ancestor, lowest vertex }

// semidominators lowers each semis[w] to the lowest vertex from which a path of higher vertices
// leads to w. It reads the search's predecessors from the end.
func semidominators(semis, predecessors []vertex, forest []branch) {
	var path []vertex
	for i := len(predecessors) - 1; i > 0; {
		w := predecessors[i] &^ runEnd
		semi := semis[w]
		for i--; predecessors[i] < runEnd; i-- {
			v := predecessors[i]
			if v <= w {
				semi = min(semi-1, v-1) + 1 // an unused slot wraps round
				continue
			}
			top := forest[v]
			if top.ancestor > w && semi != rootVertex {
				for path = path[:0]; top.ancestor > w; top = forest[v] {
					path, v = append(path, v), top.ancestor
				}
				for k := len(path) - 1; k >= 0; k-- {
					below := &forest[path[k]]
					top.lowest = min(top.lowest, below.lowest)
					*below = top
				}
			}
			semi = min(semi, top.lowest)
		}
		semis[w], forest[w].lowest = semi, semi
	}
}

// jump leads from a vertex to one of its dominators, so many levels up.
type jump struct{ to, levels vertex }

// nearestCommonAncestors turns parents into dominators: w's is the first vertex at or below its
// semidominator on the way up from its parent. Climbing one step at a time is quadratic on a
// linked list whose items are in an index too, so each vertex also gets a skew-binary jump
// (Myers, "An Applicative Random-Access Stack", 1983).
func nearestCommonAncestors(parents, semis []vertex, jumps []jump) {
	jumps[rootVertex] = jump{rootVertex, 0}
	for w := rootVertex + 1; int(w) < len(parents); w++ {
		up, semi := parents[w], semis[w]
		for up > semi {
			if far := jumps[up].to; far > semi {
				up = far
			} else {
				up = parents[up]
			}
		}
		first := jumps[up]
		second := jumps[first.to]
		to, levels := up, vertex(1)
		if first.levels == second.levels {
			to, levels = second.to, 2*first.levels+1
		}
		parents[w], jumps[w] = up, jump{to, levels}
	}
}

// rank renumbers the tree in its own preorder. A dominator is a lower vertex than those below
// it, so one pass down counts the subtrees and one pass up places them.
func rank(s *search, sizes []vertex, spare []Rank) *Tree {
	dominators, n := s.parents, int(s.count)
	clear(sizes)
	for w := s.count; w > rootVertex; w-- {
		sizes[w]++
		sizes[dominators[w]] += sizes[w]
	}
	t := &Tree{Nodes: column.Make[snapshot.Node](n), Ends: spare[:n], Parents: spare[n : 2*n]}
	// Once a vertex is placed, its size becomes the rank of its next child, and its dominator its rank.
	next, ranks := sizes, dominators
	next[rootVertex], ranks[rootVertex] = 1, 0
	t.Nodes[0], t.Ends[0], t.Parents[0] = snapshot.Root, Rank(n), 0
	for w := rootVertex + 1; w <= s.count; w++ {
		dominator := dominators[w]
		r := next[dominator]
		next[dominator] += sizes[w]
		t.Nodes[r], t.Ends[r], t.Parents[r] = s.nodes[w], Rank(r+sizes[w]), Rank(ranks[dominator])
		next[w], ranks[w] = r+1, r
	}
	t.Ranks = column.Reuse[Rank](next[:n])
	for r, node := range t.Nodes {
		t.Ranks[node] = Rank(r)
	}
	column.Release(s.nodes)
	column.Release(s.parents)
	return t
}
