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
	ancestors, lowest := column.Resize(s.parents, len(s.parents)), column.Reuse[vertex](s.cursors)
	semidominators(s.semis, &s.later, ancestors, lowest)
	s.later.blocks = nil
	nearestCommonAncestors(s.parents, s.semis, ancestors, lowest)
	return rank(s, ancestors, lowest)
}

// semidominators lowers each semis[w] to the lowest vertex from which a path of higher vertices
// leads to w. ancestors and lowest are a forest with path compression: lowest[v] is the lowest
// semidominator from v up to, but without, ancestors[v].
func semidominators(semis []vertex, later *predecessors, ancestors, lowest []vertex) {
	var path []vertex
	for w := vertex(len(semis) - 1); w > rootVertex; w-- {
		semi := semis[w]
		for number := later.heads[w]; number != 0 && semi != rootVertex; {
			entry := later.entry(number)
			number = entry.next
			top := entry.from
			for path = path[:0]; ancestors[top] > w; top = ancestors[top] {
				path = append(path, top)
			}
			low, ancestor := lowest[top], ancestors[top]
			for i := len(path) - 1; i >= 0; i-- {
				v := path[i]
				low = min(low, lowest[v])
				lowest[v], ancestors[v] = low, ancestor
			}
			semi = min(semi, low)
		}
		semis[w], lowest[w] = semi, semi
	}
}

// nearestCommonAncestors turns parents into dominators: w's is the first vertex at or below its
// semidominator on the way up from its parent. Climbing one step at a time is quadratic on a
// linked list whose items are in an index too, so each vertex also gets a skew-binary jump
// (Myers, "An Applicative Random-Access Stack", 1983).
func nearestCommonAncestors(parents, semis, jumps, depths []vertex) {
	jumps[rootVertex], depths[rootVertex] = rootVertex, 0
	for w := rootVertex + 1; int(w) < len(parents); w++ {
		up, semi := parents[w], semis[w]
		for up > semi {
			if jump := jumps[up]; jump > semi {
				up = jump
			} else {
				up = parents[up]
			}
		}
		parents[w], depths[w], jumps[w] = up, depths[up]+1, up
		if jump := jumps[up]; depths[up]-depths[jump] == depths[jump]-depths[jumps[jump]] {
			jumps[w] = jumps[jump]
		}
	}
}

// rank renumbers the tree in its own preorder. A dominator is a lower vertex than those below
// it, so one pass down counts the subtrees and one pass up places them.
func rank(s *search, spare1, spare2 []vertex) *Tree {
	dominators, sizes := s.parents, s.semis
	clear(sizes)
	for w := s.count; w > rootVertex; w-- {
		sizes[w]++
		sizes[dominators[w]] += sizes[w]
	}
	t := &Tree{
		Ranks:   column.Reuse[Rank](s.vertexOf),
		Nodes:   column.Reuse[snapshot.Node](spare1[1:]),
		Ends:    column.Reuse[Rank](spare2[1:]),
		Parents: column.Reuse[Rank](s.later.heads[1:]),
	}
	// Once a vertex is placed, its size becomes the rank of its next child, and its dominator its rank.
	next, ranks := sizes, dominators
	next[rootVertex], ranks[rootVertex] = 1, 0
	t.Ranks[snapshot.Root], t.Nodes[0], t.Ends[0], t.Parents[0] = 0, snapshot.Root, Rank(s.count), 0
	for w := rootVertex + 1; w <= s.count; w++ {
		dominator, n := dominators[w], s.nodes[w]
		r := next[dominator]
		next[dominator] += sizes[w]
		t.Ranks[n], t.Nodes[r], t.Ends[r], t.Parents[r] = Rank(r), n, Rank(r+sizes[w]), Rank(ranks[dominator])
		next[w], ranks[w] = r+1, r
	}
	return t
}
