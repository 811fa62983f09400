package inspect_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

func everything() inspect.Page { return inspect.Page{Limit: 1 << 30} }

func nodesOf(list inspect.List[inspect.Reference]) []snapshot.Node {
	nodes := []snapshot.Node{}
	for _, r := range list.Items {
		nodes = append(nodes, r.Node)
	}
	slices.Sort(nodes)
	return nodes
}

func TestListsAgreeWithTheGraph(t *testing.T) {
	for seed := range uint64(40) {
		h := inspect.NewHeap(heaptest.Random(rand.New(rand.NewPCG(seed, 0)), 80))
		for _, row := range h.Summarize(false).Classes {
			shallow := uint64(0)
			list := h.Instances(inspect.InstanceQuery{Class: row.Key}, everything())
			for _, instance := range list.Items {
				shallow += instance.ShallowSize
			}
			if list.Total != row.Count || shallow != row.ShallowSize {
				t.Fatalf("seed %d: %d instances of %d bytes for %+v", seed, list.Total, shallow, row)
			}
		}
		retainers := make([]int, h.NodeCount())
		for _, link := range h.Links {
			retainers[link.To()]++
		}
		for n := range snapshot.Node(h.NodeCount()) {
			if got := h.Retainers(n, everything()); len(got.Items) != retainers[n] {
				t.Fatalf("seed %d: node %d has %d retainers, want %d", seed, n, len(got.Items), retainers[n])
			}
			properties := nodesOf(h.Properties(n, inspect.ByRetainedSize, everything()))
			for _, link := range h.Out(n) {
				if !slices.Contains(properties, link.To()) {
					t.Fatalf("seed %d: node %d's properties lack %d", seed, n, link.To())
				}
			}
			dominated, portrait := h.Dominated(n, everything()), h.Examine(n)
			if want := slices.Sorted(h.Retention().Children(n)); !slices.Equal(nodesOf(dominated), want) || h.Dominates(n) != (len(want) > 0) {
				t.Fatalf("seed %d: node %d dominates %v, want %v", seed, n, nodesOf(dominated), want)
			}
			// With no floor on their size, the tiles leave only the node's own bytes uncovered.
			covered := portrait.ShallowSize
			for _, tile := range h.Treemap(n, 1<<40, 2).Tiles {
				covered += tile.Size
			}
			if covered != portrait.RetainedSize {
				t.Fatalf("seed %d: node %d's tiles cover %d of %d bytes", seed, n, covered, portrait.RetainedSize)
			}
		}
	}
}

func TestFromANameToAnEntryAndBack(t *testing.T) {
	h := inspect.NewHeap(heaptest.Open(t, "snapshots/3.heapsnapshot.gz"))
	variable := h.Find("estsInFl").Variables(everything()).Items[0]
	if variable.Edge != "requestsInFlight" || variable.Kind != inspect.VariableReference || variable.Class != "Map" {
		t.Fatalf("found %+v", variable)
	}
	entries := h.Properties(variable.Node, inspect.AsStored, inspect.Page{Offset: 299, Limit: 2})
	entry := entries.Items[0]
	if entry.Class != "IncomingMessage" || !strings.Contains(entry.Preview, `method: "GET"`) || entries.Items[1].Kind != inspect.InternalReference {
		t.Fatalf("the Map's last entry and what follows are %+v", entries.Items)
	}
	if first := h.Retainers(entry.Node, inspect.Page{Limit: 1}).Items[0]; first.Node != variable.Node || first.Kind != inspect.EntryReference {
		t.Errorf("its first retainer is %+v", first)
	}
	inside := h.Instances(inspect.InstanceQuery{Class: "IncomingMessage", Dominator: variable.Node}, everything())
	group := h.Treemap(variable.Node, 20, 2).Tiles[0].Tiles[0].Group
	if inside.Total < 299 || inside.Total > 300 || group == nil || group.Class != "IncomingMessage" || group.Count != inside.Total {
		t.Errorf("the Map dominates %d requests, and its largest tile is %+v", inside.Total, group)
	}
	if chain, omitted := h.Dominators(inside.Items[0].Node, 3); len(chain) != 3 || chain[0].Node != snapshot.Root || chain[2].Node != inside.Items[0].Node || omitted == 0 {
		t.Errorf("the chain of dominators is %+v, without %d", chain, omitted)
	}
}

func TestALongArrayHasEveryPage(t *testing.T) {
	const length = 100_000 // enough for every core to scan a part
	p, array := heaptest.NewProgram(), heaptest.New("Array")
	for i := range length {
		array.Elements = append(array.Elements, heaptest.NewString(fmt.Sprint("item ", i)))
	}
	p.Script.Fields["list"] = array
	h := inspect.NewHeap(p.Snapshot())
	n := h.Find("list").Variables(everything()).Items[0].Node
	for _, offset := range []int{0, length/2 - 1, length - 2} {
		for i, element := range h.Properties(n, inspect.AsStored, inspect.Page{Offset: offset, Limit: 2}).Items {
			if element.Edge != fmt.Sprintf("[%d]", offset+i) || element.Preview != fmt.Sprintf(`"item %d"`, offset+i) {
				t.Errorf("element %d is %+v", offset+i, element)
			}
		}
	}
	if found := h.Find("item 9999").Strings(everything()); found.Total != 11 || !strings.HasPrefix(found.Items[0].Edge, "[9999") {
		t.Errorf("found %+v", found)
	}
	near, far := h.ReportStrings(nil, inspect.Page{Limit: 1}), h.ReportStrings(nil, inspect.Page{Offset: length / 2, Limit: 1})
	if near.Size == 0 || far.Size != near.Size {
		t.Errorf("the strings have %d bytes on the first page, and %d on a far one", near.Size, far.Size)
	}
}

func TestTheTextOfAConcatenatedString(t *testing.T) {
	b := snapshot.NewBuilder(0, 0)
	add := func(nodeType snapshot.NodeType, name string) snapshot.Node {
		return b.AddNode(nodeType, b.Intern(name), snapshot.ID(2*b.Graph.NodeCount()+1), 16)
	}
	add(snapshot.Synthetic, "")
	piece, ropes := add(snapshot.String, "b"), []snapshot.Node{add(snapshot.String, "a")}
	for range 50_000 {
		rope := add(snapshot.ConsString, "(concatenated string)")
		b.AddEdge(rope, snapshot.InternalEdge, b.Intern("first"), ropes[len(ropes)-1])
		b.AddEdge(rope, snapshot.InternalEdge, b.Intern("second"), piece)
		ropes = append(ropes, rope)
	}
	g, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	h := inspect.NewHeap(g)
	for links, want := range map[int]string{3: "abbb", 5000: "a" + strings.Repeat("b", 4095) + "…", 50_000: "…" + strings.Repeat("b", 4095) + "…"} {
		if got := h.Examine(ropes[links]).Text; got != want {
			t.Errorf("%d links give %d bytes, from %.10q", links, len(got), got)
		}
	}
}

func TestAnOddballShowsItsValue(t *testing.T) {
	g := heaptest.Open(t, "samples/node18-1.heapsnapshot.gz")
	h, values := inspect.NewHeap(g), map[string]bool{}
	for n := range snapshot.Node(g.NodeCount()) {
		if g.Name(n) == "system / Oddball" {
			values[h.ItemOf(n).Preview] = true
		}
	}
	if !values["true"] || !values["false"] || !values["null"] || !values["undefined"] {
		t.Errorf("the oddballs are %v", values)
	}
}
