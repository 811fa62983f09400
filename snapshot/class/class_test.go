package class_test

import (
	"testing"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// functions returns a graph of two closures, and so many objects that are named Function.
func functions(t *testing.T, objects int) *snapshot.Graph {
	t.Helper()
	b := snapshot.NewBuilder(0, 0)
	b.AddNode(snapshot.Synthetic, b.Intern(""), 1, 0)
	for i := range 2 + objects {
		nodeType := snapshot.Closure
		if i >= 2 {
			nodeType = snapshot.Object
		}
		b.AddEdge(snapshot.Root, snapshot.ElementEdge, 0, b.AddNode(nodeType, b.Intern("Function"), snapshot.ID(3+2*i), 64))
	}
	g, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestAnObjectNamedFunctionHidesNoClosures(t *testing.T) {
	before, g := functions(t, 0), functions(t, 1)
	rows := class.Summarize(class.Assign(g), retain.Measure(g), retain.Distances(g))
	if len(rows) != 2 || rows[0].Key != "type,Function" || rows[0].Count != 2 || rows[1].Key != ",Function" || rows[1].Count != 1 {
		t.Errorf("rows = %+v", rows)
	}
	want := class.Change{Key: ",Function", Name: "Function", AddedCount: 1, AddedSize: 64}
	if changes := class.Compare(before, g, true); len(changes) != 1 || changes[0] != want {
		t.Errorf("changes = %+v", changes)
	}
}
