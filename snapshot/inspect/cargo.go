package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// cargo is a target's objects, with the objects that come with each: the record that it is a field
// of, the closure that captured it, the entry of a cache. Nobody fixes a leak by cutting those one
// by one. A holder is a reference into the cargo from something that lives without it.
type cargo struct {
	*place.Map
	g        *snapshot.Graph
	incoming *retain.Incoming

	nodes    []snapshot.Node // the target's come first
	inside   column.Bits
	isTarget column.Bits

	// retainers are the nodes outside that hold nodes inside, and live without the cargo.
	retainers []snapshot.Node
	// detours has the node before another on its way from a root, where its own path is through the cargo.
	detours []snapshot.Node // indexed by Node; nil if there are none
}

func newCargo(m *place.Map, incoming *retain.Incoming, targets []snapshot.Node) *cargo {
	c := &cargo{Map: m, g: m.Graph(), incoming: incoming}
	c.inside, c.isTarget = c.newSet(), c.newSet()
	for _, n := range targets {
		c.isTarget.Add(uint32(n))
		c.add(n)
	}
	c.retainers = c.independent(c.gather())
	return c
}

func (c *cargo) newSet() column.Bits { return column.NewBits(c.g.NodeCount()) }

func (c *cargo) has(n snapshot.Node) bool { return c.inside.Has(uint32(n)) }

func (c *cargo) add(n snapshot.Node) {
	if !c.has(n) {
		c.inside.Add(uint32(n))
		c.nodes = append(c.nodes, n)
	}
}

// crowd is the retainers of the cargo that are at one place.
type crowd struct {
	nodes           []snapshot.Node
	owners, members int           // how many objects they are, and how many they hold
	latest          snapshot.Node // member
	taken           bool
}

// belongs reports whether the retainers come with what they hold. They do not if they are a few
// collections with many entries each, or very many objects that share a few.
func (w *crowd) belongs() bool {
	const mostForEach = 4
	return w.owners > 1 && w.members > 1 && w.owners*w.owners >= w.members && w.owners <= mostForEach*w.members
}

// gather takes in, wave by wave, the retainers that belong to the cargo, and returns the others, in order.
func (c *cargo) gather() []snapshot.Node {
	crowds := make([]*crowd, c.Len())
	met, counted := c.newSet(), c.newSet()
	var stirred []*crowd
	for done := 0; done < len(c.nodes); stirred = stirred[:0] {
		for ; done < len(c.nodes); done++ {
			member := c.nodes[done]
			for _, n := range c.incoming.Of(member) {
				if c.has(n) || c.At(n) == place.Nowhere || c.IsGlobalCell(n) {
					continue
				}
				isNew := !met.Has(uint32(n))
				if met.Add(uint32(n)); len(c.nodes) == 1 {
					continue // no crowd belongs to a single object
				}
				owner := c.Owner(n)
				if c.From(owner) == snapshot.Root || c.g.Types[owner] == snapshot.Synthetic {
					continue
				}
				w := crowds[c.At(n)]
				if w == nil {
					w = &crowd{}
					crowds[c.At(n)] = w
				}
				if w.taken {
					c.add(n)
					c.add(owner)
					continue
				}
				if w.latest != member {
					w.latest = member
					w.members++
				}
				if !isNew {
					continue
				}
				if w.nodes = column.Append(w.nodes, n); !counted.Has(uint32(owner)) {
					counted.Add(uint32(owner))
					if w.owners++; len(stirred) == 0 || stirred[len(stirred)-1] != w {
						stirred = append(stirred, w)
					}
				}
			}
		}
		for _, w := range stirred {
			if !w.taken && w.belongs() {
				for _, n := range w.nodes {
					c.add(n)
					c.add(c.Owner(n))
				}
				w.taken, w.nodes = true, nil
			}
		}
	}
	_, most := met.Ranks()
	retainers := make([]snapshot.Node, 0, most)
	eachIn(met, 0, len(met), func(n snapshot.Node) {
		if !c.has(n) {
			retainers = append(retainers, n)
		}
	})
	return retainers
}

// independent returns the retainers that a root leads to without the cargo, and notes the way
// wherever that is not their own path.
func (c *cargo) independent(retainers []snapshot.Node) []snapshot.Node {
	paths := c.newPathTest()
	// doubtful is what is on some way to a retainer, and has its own path through the cargo.
	doubtful := c.newSet()
	var open, freed []snapshot.Node
	doubt := func(n snapshot.Node) {
		if !doubtful.Has(uint32(n)) {
			doubtful.Add(uint32(n))
			open = append(open, n)
		}
	}
	free := func(n, before snapshot.Node) {
		if c.detours == nil {
			c.detours = make([]snapshot.Node, c.g.NodeCount()) // mostly never touched, and so never paid for
		}
		c.detours[n], freed = before, append(freed, n)
	}
	for _, n := range c.behind(retainers) {
		doubt(n)
	}
	for i := 0; i < len(open); i++ {
		n, best := open[i], snapshot.Root
		for _, before := range c.incoming.Of(n) {
			switch {
			case c.has(before), c.At(before) == place.Nowhere:
			case !paths.isClear(before):
				doubt(before)
			case best == snapshot.Root || c.Internal(c.At(best)):
				best = before
			}
		}
		if best != snapshot.Root {
			free(n, best)
		}
	}
	// What the program holds goes first, so that no detour is through compiled code if it need not be.
	var last []snapshot.Node
	freed = slices.DeleteFunc(freed, func(n snapshot.Node) bool {
		internal := c.Internal(c.At(c.detours[n]))
		if internal {
			last = append(last, n)
		} else {
			doubtful.Remove(uint32(n))
		}
		return internal
	})
	for i := 0; i < len(freed) || len(last) > 0; i++ {
		if i == len(freed) {
			freed, last = append(freed, last[0]), last[1:]
			doubtful.Remove(uint32(freed[i]))
		}
		for _, link := range c.g.Out(freed[i]) {
			if to := link.To(); doubtful.Has(uint32(to)) && retain.Keeps(link) {
				doubtful.Remove(uint32(to))
				free(to, freed[i])
			}
		}
	}
	return slices.DeleteFunc(retainers, func(n snapshot.Node) bool { return doubtful.Has(uint32(n)) })
}

// behind returns, in order, the nodes whose own path leads through the cargo.
func (c *cargo) behind(nodes []snapshot.Node) []snapshot.Node {
	parts := column.Parts(len(nodes), func(from, to int) (part []snapshot.Node) {
		paths := c.newPathTest()
		for _, n := range nodes[from:to] {
			if !paths.isClear(n) {
				part = append(part, n)
			}
		}
		return part
	})
	return slices.Concat(parts...)
}

// pathTest remembers whose own path leads through the cargo.
type pathTest struct {
	*cargo
	clear, blocked column.Bits
}

func (c *cargo) newPathTest() *pathTest {
	p := &pathTest{cargo: c, clear: c.newSet(), blocked: slices.Clone(c.inside)}
	p.clear.Add(uint32(snapshot.Root))
	return p
}

func (p *pathTest) isClear(n snapshot.Node) bool {
	top := n
	for !p.clear.Has(uint32(top)) && !p.blocked.Has(uint32(top)) {
		top = p.From(top)
	}
	isClear, known := p.clear.Has(uint32(top)), p.blocked
	if isClear {
		known = p.clear
	}
	for ; n != top; n = p.From(n) {
		known.Add(uint32(n))
	}
	return isClear
}

// before is Map.From for ways that avoid the cargo.
func (c *cargo) before(n snapshot.Node) snapshot.Node {
	if c.detours != nil && c.detours[n] != snapshot.Root {
		return c.detours[n]
	}
	return c.From(n)
}

// grip is the references into the cargo that are one variable, field or collection.
type grip struct {
	edges      []snapshot.Edge // the first of its own references, among which a typical one is found
	members    []snapshot.Node // the references' targets, without runs of equal ones
	references int
	internal   bool // it is the runtime's own business
	joined     int  // how many other grips it has taken in
}

func (g *grip) add(e snapshot.Edge, member snapshot.Node) {
	const enough = 1 << 14
	if len(g.edges) < enough {
		g.edges = append(g.edges, e)
	}
	if g.references++; len(g.members) == 0 || g.members[len(g.members)-1] != member {
		g.members = column.Append(g.members, member)
	}
}

func (g *grip) join(other *grip) {
	g.members = append(g.members, other.members...)
	g.references += other.references
	g.joined++
}

// grips groups the references into the cargo, the largest group first.
func (c *cargo) grips() []*grip {
	type key struct {
		at    place.ID
		label uint32
	}
	grips := map[key]*grip{}
	var latest *grip
	var latestKey key
	direct := c.newSet()
	at, internal := place.Nowhere, false
	for _, n := range c.retainers {
		var repeated []snapshot.Link
		if owner := c.Owner(n); c.Repeats(n) && !c.has(owner) {
			repeated = c.g.Out(owner)
		}
		for _, link := range repeated {
			if retain.Keeps(link) {
				direct.Add(uint32(link.To()))
			}
		}
		if c.At(n) != at {
			at, internal = c.At(n), c.Internal(c.At(n))
		}
		labelOf := c.Labeller(n)
		for e, link := range c.g.Edges(n) {
			if to := link.To(); !c.has(to) || !retain.Keeps(link) || direct.Has(uint32(to)) {
				continue
			}
			var k key
			if !internal {
				k = key{at, labelOf(e)}
			}
			if latest == nil || k != latestKey {
				if latest, latestKey = grips[k], k; latest == nil {
					latest = &grip{internal: internal}
					grips[k] = latest
				}
			}
			latest.add(e, link.To())
		}
		for _, link := range repeated {
			direct.Remove(uint32(link.To()))
		}
	}
	return slices.SortedFunc(maps.Values(grips), func(a, b *grip) int {
		return cmp.Or(cmp.Compare(b.references, a.references), cmp.Compare(a.edges[0], b.edges[0]))
	})
}

// route returns the way through a typical one of a grip's references to the nearest target.
func (c *cargo) route(g *grip) place.Route {
	i := len(g.edges) / 2
	member := func(i int) snapshot.Node { return c.g.Links[g.edges[i]].To() }
	// A Map has an object's record as the value after it, and the value says more than the key.
	if i+1 < len(g.edges) && !c.isTarget.Has(uint32(member(i))) && c.isTarget.Has(uint32(member(i+1))) {
		i++
	}
	type reached struct {
		node snapshot.Node
		from int
	}
	seen := c.newSet()
	seen.Add(uint32(member(i)))
	queue, end := []reached{{member(i), -1}}, 0
	for ; end < len(queue) && !c.isTarget.Has(uint32(queue[end].node)); end++ {
		for _, link := range c.g.Out(queue[end].node) {
			if to := link.To(); c.has(to) && !seen.Has(uint32(to)) && retain.Keeps(link) {
				seen.Add(uint32(to))
				queue = append(queue, reached{to, end})
			}
		}
	}
	var onward []snapshot.Node
	for at := min(end, len(queue)-1); at >= 0; at = queue[at].from {
		onward = append(onward, queue[at].node)
	}
	slices.Reverse(onward)
	return place.Route{Cut: g.edges[i], Before: c.before, Onward: onward}
}

// countFrom returns how many targets some nodes lead to within the cargo.
func (c *cargo) countFrom(starts []snapshot.Node) int {
	count := 0
	flood(c.g, slices.Clone(c.inside), starts, func(n snapshot.Node) {
		if c.isTarget.Has(uint32(n)) {
			count++
		}
	})
	return count
}
