package retain_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// reach returns what the starts lead to, along the edges that pass and never through a node.
func reach(g *snapshot.Graph, starts []snapshot.Node, without snapshot.Node, pass func(snapshot.Node, snapshot.Link) bool) map[snapshot.Node]bool {
	reached := map[snapshot.Node]bool{}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n != without && !reached[n] {
			reached[n] = true
			for _, link := range g.Out(n) {
				if pass(n, link) {
					queue = append(queue[:len(queue):len(queue)], link.To())
				}
			}
		}
	}
	return reached
}

// naiveDominates takes each node away in turn, and sees what can no longer be reached.
func naiveDominates(g *snapshot.Graph) func(a, b snapshot.Node) bool {
	const none = snapshot.Node(1 << 30)
	var globals []snapshot.Node
	for _, link := range g.Out(snapshot.Root) {
		if link.Type() == snapshot.ShortcutEdge {
			globals = append(globals, link.To())
		}
	}
	owned := reach(g, globals, none, func(_ snapshot.Node, link snapshot.Link) bool { return link.Type() != snapshot.WeakEdge })
	counts := func(from snapshot.Node, link snapshot.Link) bool {
		t, to := link.Type(), link.To()
		return t != snapshot.WeakEdge && t != snapshot.WeakTableEdge && from != to &&
			(from == snapshot.Root || t != snapshot.ShortcutEdge && (owned[from] || !owned[to]))
	}
	retained := map[snapshot.Node]bool{}
	for n := range snapshot.Node(g.NodeCount()) {
		for _, link := range g.Out(n) {
			retained[link.To()] = retained[link.To()] || counts(n, link)
		}
	}
	var starts []snapshot.Node
	for n := range snapshot.Node(g.NodeCount()) {
		if !retained[n] {
			starts = append(starts, n)
		}
	}
	all, without := reach(g, starts, none, counts), map[snapshot.Node]map[snapshot.Node]bool{}
	for n := range snapshot.Node(g.NodeCount()) {
		without[n] = reach(g, starts, n, counts)
	}
	return func(a, b snapshot.Node) bool { return a == b || a == snapshot.Root || all[b] && !without[a][b] }
}

func TestDominatorsAgreeWithRemovingEachNode(t *testing.T) {
	for seed := range uint64(300) {
		g := heaptest.Random(rand.New(rand.NewPCG(seed, 1)), 2+int(seed%40))
		for n := range snapshot.Node(g.NodeCount()) {
			g.Sizes.Set(n, g.Sizes.Of(n)*(1+seed%3<<26)) // most sums then need more than 32 bits
		}
		sizes, shallow, dominates := retain.Measure(g), retain.ShallowSizes(g), naiveDominates(g)
		for a := range snapshot.Node(g.NodeCount()) {
			retained, children := uint64(0), sizes.Shallow(a)
			for b := range snapshot.Node(g.NodeCount()) {
				if sizes.Dominates(a, b) != dominates(a, b) {
					t.Fatalf("seed %d: Dominates(%d, %d) is %v", seed, a, b, !dominates(a, b))
				}
				if dominates(a, b) {
					retained += shallow.Of(b)
				}
			}
			for child := range sizes.Children(a) {
				if children += sizes.Retained(child); sizes.Dominator(child) != a {
					t.Fatalf("seed %d: %d is a child of %d, which is not its dominator", seed, child, a)
				}
			}
			if sizes.Retained(a) != retained || children != retained {
				t.Fatalf("seed %d: node %d retains %d, and its children %d, want %d", seed, a, sizes.Retained(a), children, retained)
			}
		}
	}
}

// indexedList is a linked list whose items are in an index too. Its depth would overflow a
// recursive search, and its items make a plain Semi-NCA quadratic.
func indexedList(links int) *snapshot.Graph {
	b := snapshot.NewBuilder(2*links+2, 3*links)
	name := b.Intern("Link")
	add := func() snapshot.Node { return b.AddNode(snapshot.Object, name, snapshot.ID(2*b.Graph.NodeCount()+1), 8) }
	last := add()
	index := add()
	for range links {
		link, item := add(), add()
		b.AddEdge(last, snapshot.PropertyEdge, name, link)
		b.AddEdge(link, snapshot.PropertyEdge, name, item)
		b.AddEdge(index, snapshot.PropertyEdge, name, item)
		last = link
	}
	b.AddEdge(snapshot.Root, snapshot.PropertyEdge, name, index)
	g, _ := b.Build()
	return g
}

func TestAListOfTwoMillionLinks(t *testing.T) {
	const links, head = 2_000_000, 2
	g := indexedList(links)
	if got := retain.Measure(g).Retained(head); got != 8*links {
		t.Errorf("the head retains %d bytes, want the links' %d", got, 8*links)
	}
	if got := retain.Distances(g)[2*links]; got != links {
		t.Errorf("the last link is at distance %d", got)
	}
}

func BenchmarkDominators(b *testing.B) {
	g := heaptest.Open(b, "snapshots/3.heapsnapshot.gz")
	for b.Loop() {
		retain.Dominators(g)
	}
}

func ExampleMeasure() {
	sizes := retain.Measure(indexedList(3))
	fmt.Println("the list keeps", sizes.Retained(2), "bytes, and its index", sizes.Retained(1))
	// Output: the list keeps 24 bytes, and its index 8
}
