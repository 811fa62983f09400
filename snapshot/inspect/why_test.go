package inspect

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// survivors is the obvious way to tell what is left once some grips let go of their members.
func survivors(g *snapshot.Graph, c *cargo, cut ...*grip) (alive map[snapshot.Node]bool, bytes uint64) {
	isCut := func(e snapshot.Edge) bool {
		return slices.ContainsFunc(cut, func(grip *grip) bool {
			return slices.ContainsFunc(grip.edges, func(other snapshot.Edge) bool {
				// A store repeats its owner's references.
				return other == e || g.Links[other].To() == g.Links[e].To() && c.Repeats(g.From(e)) && c.Owner(g.From(e)) == g.From(other)
			})
		})
	}
	alive = map[snapshot.Node]bool{snapshot.Root: true}
	for queue := []snapshot.Node{snapshot.Root}; len(queue) > 0; queue = queue[1:] {
		bytes += g.Sizes.Of(queue[0])
		for e, link := range g.Edges(queue[0]) {
			if retain.Keeps(link) && !alive[link.To()] && !isCut(e) {
				alive[link.To()], queue = true, append(queue, link.To())
			}
		}
	}
	return alive, bytes
}

func TestCuttingTheHoldersFreesWhatWhySays(t *testing.T) {
	shared := 0
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := heaptest.Random(random, 5+random.IntN(80))
		// In a real heap no shortcut or WeakMap's table is the only way to an object.
		for e, link := range g.Links {
			if e < len(g.Out(snapshot.Root)) {
				g.Links[e] = snapshot.NewLink(snapshot.ElementEdge, link.To())
			} else if !retain.Keeps(link) {
				g.Links[e] = snapshot.NewLink(snapshot.WeakEdge, link.To())
			}
		}
		h := NewHeap(g)
		m := h.places()
		reachable, total := survivors(h.Graph, nil)
		var targets []snapshot.Node
		for n := range snapshot.Node(h.NodeCount()) {
			if reachable[n] && m.At(n) != place.Nowhere && m.From(n) != snapshot.Root && random.IntN(8) == 0 {
				targets = append(targets, n)
			}
		}
		if len(targets) < 2 {
			continue
		}
		c := newCargo(m, h.Incoming(), targets)
		grips := c.grips()
		alone := make([]uint64, len(grips))
		together := c.weigh(grips, alone)
		alive, left := survivors(h.Graph, c, grips...)
		if together != total-left || slices.ContainsFunc(targets, func(n snapshot.Node) bool { return alive[n] }) {
			t.Fatalf("seed %d: cutting all holders frees %d bytes, not %d, or leaves a target", seed, total-left, together)
		}
		for i, g := range grips {
			if _, left := survivors(h.Graph, c, g); alone[i] != total-left {
				t.Fatalf("seed %d: cutting holder %d frees %d bytes, not %d", seed, i, total-left, alone[i])
			} else if alone[i] == 0 {
				shared++
			}
		}
	}
	if shared < 100 {
		t.Errorf("only %d holders shared all that they hold, which is too few to test", shared)
	}
}
