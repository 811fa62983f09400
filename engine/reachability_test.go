package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

// holders are the ways in which a script's node can refer to another: how to store $v in
// the node $n, and how to get it back.
var holders = []struct {
	set, get string
	weak     bool
}{
	{set: `$n.field = $v`, get: `$n.field`},
	{set: `$n[3] = $v`, get: `$n[3]`},
	{set: `$n.list = [0, $v]`, get: `$n.list[1]`},
	{set: `$n.hide($v)`, get: `$n.hidden()`},
	{set: `($n.map ??= new Map()).set('key', $v)`, get: `$n.map.get('key')`},
	{set: `$n.set = new Set([$v])`, get: `[...$n.set][0]`},
	{set: `$n.closure = capture($v)`, get: `$n.closure()`},
	{set: `$n.bound = identity.bind(null, $v)`, get: `$n.bound()`},
	{set: `$n.generator = repeat($v)`, get: `$n.generator.next().value`},
	{set: `$n.heir = Object.create($v)`, get: `Object.getPrototypeOf($n.heir)`},
	{set: `$n.ref = new WeakRef($v)`, weak: true},
	{set: `($n.weakSet ??= new WeakSet()).add($v)`, weak: true},
	{set: `$n.forgetful = forget($v), $n.forgetful.next()`, weak: true},
}

const graphPrelude = `
	class Node {
		#hidden;
		table = new WeakMap();
		constructor(id) { this.tag = 'tag' + id; registry.register(this, id); }
		hide(v) { this.#hidden = v; }
		hidden() { return this.#hidden; }
	}
	const roots = [], finalized = [], registry = new FinalizationRegistry(id => finalized.push(id));
	const identity = v => v, capture = v => () => v;
	function* repeat(v) { for (;;) yield v; }
	function* forgetLater(list) { let v = list.pop(); identity(v); yield; }
	const forget = v => forgetLater([v]);`

// graph is the naive model of what the script has built. Nodes are known by their ids.
type graph struct {
	roots  [3]int
	edges  []map[int]int // by node, then by holder
	tables []map[int]int // by node, then by key
}

// reachable is the definition of liveness, by repeating until nothing changes.
func (g *graph) reachable() []int {
	live := map[int]bool{}
	for _, n := range g.roots {
		live[n] = true
	}
	for before := 0; before != len(live); {
		before = len(live)
		for n := range maps.Clone(live) {
			for _, to := range g.edges[n] {
				live[to] = true
			}
			for key, value := range g.tables[n] {
				if live[key] {
					live[value] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(live))
}

func (g *graph) create() (node int, expression string) {
	g.edges, g.tables = append(g.edges, map[int]int{}), append(g.tables, map[int]int{})
	return len(g.edges) - 1, fmt.Sprintf("new Node(%d)", len(g.edges)-1)
}

// pick walks from a root, through WeakMap entries too where another root is the key.
func (g *graph) pick(t *rapid.T) (node int, expression string) {
	root := rapid.IntRange(0, len(g.roots)-1).Draw(t, "root")
	node, expression = g.roots[root], fmt.Sprintf("roots[%d]", root)
	for range rapid.IntRange(0, 4).Draw(t, "steps") {
		if value, ok := g.tables[node][g.roots[0]]; ok && rapid.Bool().Draw(t, "entry") {
			node, expression = value, expression+".table.get(roots[0])"
		} else if len(g.edges[node]) > 0 {
			h := rapid.SampledFrom(slices.Sorted(maps.Keys(g.edges[node]))).Draw(t, "edge")
			node, expression = g.edges[node][h], strings.ReplaceAll(holders[h].get, "$n", expression)
		}
	}
	return node, expression
}

func (g *graph) any(t *rapid.T) (node int, expression string) {
	if rapid.Bool().Draw(t, "new") {
		return g.create()
	}
	return g.pick(t)
}

func tagsIn(g *snapshot.Graph) (ids []int) {
	for n := range snapshot.Node(g.NodeCount()) {
		if id, err := strconv.Atoi(strings.TrimPrefix(g.Name(n), "tag")); err == nil && strings.HasPrefix(g.Name(n), "tag") {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func TestSnapshotAndCollectorKeepWhatTheModelKeeps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := newEngine(t, engine.Options{Stress: rapid.IntRange(0, 9).Draw(t, "stress") == 9})
		defer e.Close()
		run := func(source string, result any) { must(t, e.Run(t.Context(), "", source, result)) }
		var g graph
		setRoot := func(i, node int, expression string) {
			g.roots[i] = node
			run(fmt.Sprintf("roots[%d] = %s; 0", i, expression), nil)
		}
		run(graphPrelude, nil)
		for i := range g.roots {
			node, expression := g.create()
			setRoot(i, node, expression)
		}
		link := func(t *rapid.T) {
			h := rapid.IntRange(0, len(holders)-1).Draw(t, "holder")
			from, holder := g.pick(t)
			to, value := g.any(t)
			if run(fmt.Sprintf("(($n, $v) => { %s })(%s, %s)", holders[h].set, holder, value), nil); !holders[h].weak {
				g.edges[from][h] = to
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"link":  link,
			"link2": link,
			"root": func(t *rapid.T) {
				node, expression := g.any(t)
				setRoot(rapid.IntRange(0, len(g.roots)-1).Draw(t, "root"), node, expression)
			},
			"entry": func(t *rapid.T) {
				owner, table := g.pick(t)
				k, key := g.any(t)
				v, value := g.any(t)
				g.tables[owner][k] = v
				run(fmt.Sprintf("%s.table.set(%s, %s); 0", table, key, value), nil)
			},
			"snapshot": func(t *rapid.T) {
				taken, err := e.Snapshot()
				must(t, err)
				if got, want := tagsIn(taken), g.reachable(); !slices.Equal(got, want) {
					t.Fatalf("the snapshot has %v, and the model %v", got, want)
				}
			},
			"collect": func(t *rapid.T) {
				must(t, e.Collect())
				must(t, e.Turn(t.Context()))
				var finalized []int
				run("finalized", &finalized)
				all := append(g.reachable(), finalized...)
				if slices.Sort(all); len(all) != len(g.edges) || len(slices.Compact(all)) != len(g.edges) {
					t.Fatalf("of %d nodes the collector freed %v, and the model keeps %v", len(g.edges), finalized, g.reachable())
				}
			},
		})
	})
}
