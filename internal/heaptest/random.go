// Package heaptest makes heaps for tests, and asks Chrome DevTools about them.
package heaptest

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/heapscope/heapscope/snapshot"
)

// Random returns a graph of n nodes with all that makes DevTools' rules hard: cycles, unreachable
// islands, weak and shortcut edges, WeakMap entries, shared stores, detached DOM and odd names.
func Random(random *rand.Rand, n int) *snapshot.Graph {
	names := []string{"Object", "Object", "Object", "Widget", "Array", `<div id="a b">`, "é😀\n\"\\", ""}
	properties := []string{"a", "b", "c", "__proto__", "x,y", "<symbol>", "<symbol>", string(bytes.Repeat([]byte("long"), 20))}
	b := snapshot.NewBuilder(n, 3*n)
	g := &b.Graph
	b.AddNode(snapshot.Synthetic, b.Intern(""), 1, 0)
	g.Detachedness = make([]snapshot.Detachedness, n)
	types := []snapshot.NodeType{
		snapshot.Object, snapshot.Object, snapshot.Object, snapshot.Hidden, snapshot.Array, snapshot.Native,
		snapshot.Closure, snapshot.String, snapshot.Code, snapshot.Synthetic,
	}
	for i := 1; i < n; i++ {
		t := types[random.IntN(len(types))]
		name := names[random.IntN(len(names))]
		if t == snapshot.Native && random.IntN(4) == 0 {
			name, g.Detachedness[i] = "system / ExternalStringData", snapshot.Attached // as no DOM node leads to one
		} else if t == snapshot.Native {
			g.Detachedness[i] = snapshot.Detachedness(random.IntN(3))
		}
		b.AddNode(t, b.Intern(name), snapshot.ID(2*i+1), uint64(8*random.IntN(10)))
		if random.IntN(4) == 0 {
			g.Locations = append(g.Locations, snapshot.Location{Node: snapshot.Node(i), ScriptID: 1, Line: random.Uint32N(2)})
		}
	}
	pick := func() snapshot.Node { return snapshot.Node(1 + random.IntN(n-1)) }
	for i, to := range random.Perm(n - 1)[:min(n-1, 1+random.IntN(4))] {
		if random.IntN(2) == 0 {
			b.AddEdge(snapshot.Root, snapshot.ShortcutEdge, b.Intern("global"), snapshot.Node(to+1))
		} else {
			b.AddEdge(snapshot.Root, snapshot.ElementEdge, snapshot.Name(i), snapshot.Node(to+1))
		}
	}
	for i := range n + random.IntN(3*n) {
		from, to := pick(), pick()
		switch t := snapshot.EdgeType(random.IntN(12)); {
		case t.Numbered():
			b.AddEdge(from, t, snapshot.Name(i), to)
		case t <= snapshot.WeakEdge:
			b.AddEdge(from, t, b.Intern(properties[random.IntN(len(properties))]), to)
		case t == snapshot.WeakKeyEdge:
			table := pick()
			for _, owner := range []snapshot.Node{from, table} {
				b.AddEdge(owner, snapshot.InternalEdge, b.Intern(snapshot.PairName(int(owner), "K", g.IDs[from], "V", g.IDs[to], g.IDs[table])), to)
			}
		default:
			b.AddEdge(from, snapshot.PropertyEdge, b.Intern(properties[random.IntN(3)]), to)
		}
	}
	return build(b)
}

func build(b *snapshot.Builder) *snapshot.Graph {
	g, err := b.Build()
	if err != nil {
		panic(fmt.Sprint("heaptest: ", err))
	}
	return g
}

// Path returns the path of a file in the repository.
func Path(name string) string {
	folder, _ := os.Getwd() // a test runs in its package's folder
	for ; filepath.Dir(folder) != folder; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

// Open reads a snapshot from the repository's testdata folder.
func Open(t testing.TB, name string) *snapshot.Graph {
	t.Helper()
	g, err := snapshot.ReadFile(context.Background(), Path("testdata/"+name), nil)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Text returns a graph as a file has it.
func Text(t testing.TB, g *snapshot.Graph) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := snapshot.Write(&text, g); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}
