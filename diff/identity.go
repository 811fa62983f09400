package diff

import (
	"hash/maphash"
	"iter"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// horizon tells the objects that a snapshot saw from those made later, as ids only rise.
// JavaScript's objects (odd) and the embedder's (even) are numbered apart.
type horizon [2]snapshot.ID

func (h *horizon) saw(id snapshot.ID) bool { return id <= h[id%2] }

// identity is the little of a snapshot that tells whether another is the same one, is from the
// same run of ids, and came before or after it.
type identity struct {
	fingerprint
	// landmarks has the type and name of one object of each of many names, by id. Ids overlap
	// almost entirely between two runs of a program, but they are then other objects' ids.
	landmarks map[snapshot.ID]uint64
}

type fingerprint struct {
	horizon      horizon
	interval     uint32 // of the built-in engine
	nodes, edges int
	size         uint64
}

// moment is greater for a later snapshot with the same ids.
func (f fingerprint) moment() uint64 { return uint64(f.interval)<<32 | uint64(f.horizon[1]) }

func isLandmark(g *snapshot.Graph, n snapshot.Node) bool {
	t := g.Types[n]
	return (t == snapshot.Closure || t == snapshot.Object) && g.Sizes.Of(n) > 0 && (g.IDs[n]%2 == 1 || g.FromBun())
}

// isNodesOwn reports whether n is one of Node's C++ objects or roots, all of which count as new in
// each snapshot. That is how Node numbers them, except that old versions use their addresses.
func isNodesOwn(g *snapshot.Graph, n snapshot.Node) bool {
	return g.Types[n] == snapshot.Synthetic || g.Strings.HasPrefix(g.Names[n], "Node / ")
}

func mark(seed maphash.Seed, g *snapshot.Graph, n snapshot.Node) uint64 {
	// The ends of names drift with the way of capturing.
	const stable = 6
	name := g.Strings.Raw(g.Names[n])
	return maphash.Bytes(seed, name[:min(len(name), stable)]) + uint64(g.Types[n])
}

func identify(seed maphash.Seed, g *snapshot.Graph) identity {
	const mostLandmarks = 2000
	i := identity{
		nodes: g.NodeCount(), edges: g.EdgeCount(), size: g.TotalSize(),
		landmarks: make(map[snapshot.ID]uint64, mostLandmarks),
	}
	if g.Engine != nil {
		i.interval = g.Engine.Interval
	}
	for n, id := range g.IDs {
		if id > i.horizon[id%2] && (id%2 == 1 || !isNodesOwn(g, snapshot.Node(n))) {
			i.horizon[id%2] = id
		}
	}
	named := column.NewBits(g.Strings.Len())
	for n := snapshot.Node(0); int(n) < g.NodeCount() && len(i.landmarks) < mostLandmarks; n++ {
		if name := uint32(g.Names[n]); !named.Has(name) && isLandmark(g, n) {
			named.Add(name)
			i.landmarks[g.IDs[n]] = mark(seed, g, n)
		}
	}
	return i
}

// sharesIDs reports whether i's objects have the same ids in g.
func (i *identity) sharesIDs(seed maphash.Seed, g *snapshot.Graph) bool {
	const leastAgreement = 0.9
	met, agree := 0, 0
	for n, known := range withIDs(g, i.landmarks) {
		met++
		if known == mark(seed, g, n) {
			agree++
		}
	}
	return met > len(i.landmarks)/4 && float64(agree) >= leastAgreement*float64(met)
}

// withIDs yields the nodes whose ids are among a few wanted ones.
func withIDs[T any](g *snapshot.Graph, wanted map[snapshot.ID]T) iter.Seq2[snapshot.Node, T] {
	const filterSize = 1 << 18
	return func(yield func(snapshot.Node, T) bool) {
		filter := column.NewBits(filterSize)
		for id := range wanted {
			filter.Add(uint32(id) % filterSize)
		}
		for n, id := range g.IDs {
			if !filter.Has(uint32(id) % filterSize) {
				continue
			}
			if value, ok := wanted[id]; ok && !yield(snapshot.Node(n), value) {
				return
			}
		}
	}
}
