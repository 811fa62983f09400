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
	vertexOf := column.Reuse[vertex](s.entries)[:g.NodeCount()]
	for n := range vertexOf {
		vertexOf[n] = s.marks[n].vertex
	}
	forest := column.Reuse[branch](s.marks)
	for v, parent := range s.parents {
		forest[v] = branch{parent, parent}
	}
	for _, v := range s.rooted {
		forest[v].lowest, s.parents[v] = rootVertex, rootVertex
	}
	semis := semidominators(s.predecessors, forest)
	nearestCommonAncestors(s.parents, semis, column.Reuse[jump](forest))
	column.Release(s.predecessors)
	return rank(vertexOf, s.parents, column.Reuse[Rank](forest))
}

// branch is a vertex of a forest with path compression. lowest is the lowest semidominator from
// the vertex up to, but without, its ancestor.
type branch struct{ ancestor, lowest vertex }

// semidominator is the lowest vertex from which a path of higher vertices leads to another.
type semidominator struct{ of, is vertex }

// semidominators returns those that need not be a vertex's parent, in order. It reads the search's
// predecessors from the end, and writes over what it has read: a run has at least two slots.
func semidominators(predecessors []vertex, forest []branch) []semidominator {
	var path []vertex
	found := len(predecessors)
	for i := len(predecessors) - 1; i > 0; {
		w := predecessors[i] &^ runEnd
		semi := forest[w].lowest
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
		found -= 2
		predecessors[found], predecessors[found+1], forest[w].lowest = w, semi, semi
	}
	return column.Reuse[semidominator](predecessors[found:])
}

// jump leads from a vertex to one of its dominators, so many levels up.
type jump struct{ to, levels vertex }

// nearestCommonAncestors turns parents into dominators: w's is the first vertex at or below its
// semidominator on the way up from its parent. Climbing one step at a time is quadratic on a
// linked list whose items are in an index too, so each vertex also gets a skew-binary jump
// (Myers, "An Applicative Random-Access Stack", 1983).
func nearestCommonAncestors(parents []vertex, semis []semidominator, jumps []jump) {
	jumps[rootVertex] = jump{rootVertex, 0}
	for w := rootVertex + 1; int(w) < len(parents); w++ {
		up := parents[w]
		if len(semis) > 0 && semis[0].of == w {
			for semi := semis[0].is; up > semi; {
				if far := jumps[up].to; far > semi {
					up = far
				} else {
					up = parents[up]
				}
			}
			semis = semis[1:]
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
func rank(vertexOf, dominators []vertex, spare []Rank) *Tree {
	n := len(vertexOf)
	sizes := column.Make[vertex](n + 1)
	for w := vertex(n); w > rootVertex; w-- {
		sizes[w]++
		sizes[dominators[w]] += sizes[w]
	}
	t := &Tree{Ranks: column.Reuse[Rank](vertexOf), Ends: spare[:n], Parents: spare[n : 2*n]}
	// Once a vertex is placed, its size becomes the rank of its next child, and its dominator its rank.
	next, ranks := sizes, dominators
	next[rootVertex], ranks[rootVertex] = 1, 0
	t.Ends[0], t.Parents[0] = Rank(n), 0
	for w := rootVertex + 1; int(w) <= n; w++ {
		dominator := dominators[w]
		r := next[dominator]
		next[dominator] += sizes[w]
		t.Ends[r], t.Parents[r] = Rank(r+sizes[w]), Rank(ranks[dominator])
		next[w], ranks[w] = r+1, r
	}
	t.Nodes = column.Reuse[snapshot.Node](next[:n])
	for node, v := range vertexOf {
		t.Ranks[node], t.Nodes[ranks[v]] = Rank(ranks[v]), snapshot.Node(node)
	}
	column.Release(ranks)
	return t
}
