package retain

import (
	"math"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// ShallowSizes returns each node's size after every backing store with a single owner has given
// its bytes to that owner. DevTools does this only in a graph with user roots; in any other the
// result is the graph's own column.
func ShallowSizes(g *snapshot.Graph) *snapshot.Sizes {
	if len(userRoots(g)) == 0 {
		return &g.Sizes
	}
	sizes := g.Sizes.Clone()
	owners := storeOwners(g)
	defer column.Release(owners)
	for i, owner := range owners {
		if n := snapshot.Node(i); owner < shared && owner != snapshot.Root && g.Types[owner] != snapshot.Synthetic {
			sizes.Set(owner, sizes.Of(owner)+sizes.Of(n))
			sizes.Set(n, 0)
		}
	}
	return &sizes
}

// What storeOwners has in place of an owner.
const (
	notStore snapshot.Node = math.MaxUint32 - iota
	unowned
	shared
)

// storeOwners returns for each store the one other node that reaches it through stores only.
func storeOwners(g *snapshot.Graph) []snapshot.Node {
	owners := column.Make[snapshot.Node](g.NodeCount())
	// open has the stores that are not known to be shared. It is small enough to stay in the cache.
	open := column.NewBits(g.NodeCount())
	for n, t := range g.Types {
		owners[n] = notStore
		if t == snapshot.Hidden || t == snapshot.Array ||
			t == snapshot.Native && g.Strings.Is(g.Names[n], "system / ExternalStringData") {
			owners[n] = unowned
			open.Add(uint32(n))
		}
	}
	var stack []snapshot.Node
	for i := range owners {
		if owners[i] != notStore {
			continue
		}
		from, owner := snapshot.Node(i), snapshot.Node(i)
		for {
			for _, link := range g.Out(from) {
				to := link.To()
				if !open.Has(uint32(to)) || link.Type() == snapshot.WeakEdge || owners[to] == owner {
					continue
				}
				if owners[to] == unowned && owner != shared {
					owners[to] = owner
				} else {
					owners[to] = shared
					open.Remove(uint32(to))
				}
				stack = append(stack, to)
			}
			if len(stack) == 0 {
				break
			}
			from, stack = stack[len(stack)-1], stack[:len(stack)-1]
			owner = owners[from]
		}
	}
	return owners
}
