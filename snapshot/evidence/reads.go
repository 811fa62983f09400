package evidence

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// reads works out which variables live code can still read.
//
// Code reaches an environment in one of two ways. A closure has it on its chain, and then can
// read the variables that its function mentions. Or something else points at it, such as a
// frame, and then anything may happen: the environment is pinned, and all of it counts as read.
// Every doubt is settled by pinning, which is why a variable left over is dead for certain.
type reads struct {
	*closures
	g *snapshot.Graph

	read column.Bits // by Edge
	// readInBlock is indexed by environment number, and has a bit for each of a block's slots.
	readInBlock []uint64
	pinned      column.Bits // by environment number
	// visitor is indexed by environment number: the last function whose chain passed here.
	visitor []*function

	// symbols has one entry for each distinct variable name, and symbolOf is indexed by Name.
	symbols  map[string]*symbol
	symbolOf []uint32 // 1 + an index into table
	table    []*symbol
	walks    uint32

	wanted []*symbol // by the function that is being followed
	// slots indexes the large environments. Every function of a bundle passes through one.
	slots map[uint32]map[*symbol][]snapshot.Edge
}

// mostScanned is the number of edges up to which an environment gets no index.
const mostScanned = 128

type symbol struct {
	wantedBy *function
	// The last walk that met a variable of this name, and where. Those further out are shadowed.
	walk, environment uint32
}

func newReads(g *snapshot.Graph, h *closures) *reads {
	return &reads{
		closures: h, g: g,
		read:        column.NewBits(g.EdgeCount()),
		pinned:      column.NewBits(len(h.environments) + 1),
		readInBlock: make([]uint64, len(h.environments)+1),
		visitor:     make([]*function, len(h.environments)+1),
		symbols:     map[string]*symbol{},
		slots:       map[uint32]map[*symbol][]snapshot.Edge{},
		symbolOf:    column.Make[uint32](g.Strings.Len()),
	}
}

// pin covers an environment and all around it.
func (r *reads) pin(number uint32) {
	for ; number != 0 && !r.pinned.Has(number); number = r.at(number).parent {
		r.pinned.Add(number)
	}
}

// pinForeign covers the environments under code from another script, which eval has made.
func (r *reads) pinForeign() {
	for _, f := range r.functions {
		for _, start := range f.starts {
			if f.script.name == "" || r.scriptOf(start) != f.script {
				r.pin(start)
			}
		}
	}
	for i, env := range r.environments {
		if env.parent != 0 && r.scriptOf(env.parent) != r.scriptOf(uint32(i+1)) {
			r.pin(env.parent)
		}
	}
}

// pinReferenced covers the environments that anything but a known closure refers to.
func (r *reads) pinReferenced() {
	g := r.g
	isContext := column.NewBits(g.NodeCount())
	var verdicts [256]struct {
		name      snapshot.Name
		known, is bool
	}
	for n, name := range g.Names {
		if g.Types[n] != snapshot.Object {
			continue
		}
		cached := &verdicts[name%256]
		if !cached.known || cached.name != name {
			cached.name, cached.known, cached.is = name, true, isEnvironment(g, snapshot.Node(n))
		}
		if cached.is {
			isContext.Add(uint32(n))
		}
	}
	registers := map[snapshot.Node]snapshot.Node{} // a generator's, to the environment of its closure
	var others []snapshot.Edge
	from, located := snapshot.Root, g.Locations
	for e, link := range g.Links {
		if !isContext.Has(uint32(link.To())) || link.Type() == snapshot.WeakEdge {
			continue
		}
		for g.FirstEdge[from+1] <= snapshot.Edge(e) {
			from++
		}
		for len(located) > 0 && located[0].Node < from {
			located = located[1:]
		}
		switch name := g.EdgeNames[e]; {
		case link.Type() != snapshot.InternalEdge:
			others = append(others, snapshot.Edge(e))
		case g.Types[from] == snapshot.Closure && len(located) > 0 && located[0].Node == from && g.Strings.Is(name, "context"):
		case isContext.Has(uint32(from)) && g.Strings.Is(name, "previous"):
		case g.Types[from] == snapshot.Object && g.Strings.Is(name, "context"):
			// A suspended generator or async function. Its closure speaks for the environments
			// around the function, so only those inside it are pinned.
			var outside snapshot.Node
			if closure, ok := g.Follow(from, snapshot.InternalEdge, "function"); ok {
				outside, _ = g.Follow(closure, snapshot.InternalEdge, "context")
			}
			if file, ok := g.Follow(from, snapshot.InternalEdge, "parameters_and_registers"); ok {
				registers[file] = outside
			}
			r.pinUpTo(link.To(), outside)
		default:
			others = append(others, snapshot.Edge(e))
		}
	}
	for _, e := range others {
		// Optimized code embeds its closure's environment, but runs only through the closure.
		if from := g.From(e); g.Types[from] != snapshot.Code {
			r.pinUpTo(g.Links[e].To(), registers[from])
		}
	}
}

// pinUpTo counts as read all variables from one context outwards, up to but not in another.
// With Root for the other it goes all the way.
func (r *reads) pinUpTo(n, outside snapshot.Node) {
	// No source nests deeper. The limit ends a ring of links in a damaged file.
	const deepest = 1 << 15
	for ok, depth := true, 0; ok && n != outside && depth < deepest; depth++ {
		if outside == snapshot.Root && r.numbers[n] != 0 {
			r.pin(r.numbers[n])
			return
		}
		if !isEnvironment(r.g, n) {
			return
		}
		for e := range r.g.Edges(n) {
			r.read.Add(uint32(e))
		}
		n, ok = r.g.Follow(n, snapshot.InternalEdge, "previous")
	}
}

// follow marks what the closures of one function can read. They were made from one of the
// literals. Code that is not found in the source can read anything.
func (r *reads) follow(f *function, literals []*scope.Function) {
	if isTop := f.script.isTop(f.location); isTop && f.script.awaitsAtTop() || !isTop && len(literals) == 0 {
		for _, start := range f.starts {
			r.pin(start)
		}
		return
	}
	r.wanted = r.wanted[:0]
	for _, literal := range literals {
		for _, v := range literal.Free() {
			s := r.symbol(v.Name)
			s.wantedBy, r.wanted = f, append(r.wanted, s)
		}
	}
	for _, number := range f.starts {
		r.walks++
		for ; number != 0 && r.visitor[number] != f && !r.pinned.Has(number); number = r.at(number).parent {
			r.visitor[number] = f
			r.markWanted(f, number)
		}
	}
}

// markWanted resolves names as the language does: to the nearest environment that has them.
// One that holds a small integer may show no edge, and then an outer namesake counts as read too.
func (r *reads) markWanted(f *function, number uint32) {
	env := r.at(number).node
	mark := func(e snapshot.Edge) {
		if r.g.Links[e].Type() == snapshot.ContextEdge && r.wants(f, number, r.g.EdgeNames[e]) {
			r.read.Add(uint32(e))
		}
	}
	if len(r.g.Out(env)) <= mostScanned {
		for e := range r.g.Edges(env) {
			mark(e)
		}
	} else {
		slots := r.slotsOf(number)
		for _, s := range r.wanted {
			for _, e := range slots[s] {
				mark(e)
			}
		}
	}
	for slot, name := range r.blockOf(r.g, env).names {
		if r.wants(f, number, name) {
			r.readInBlock[number] |= 1 << slot
		}
	}
}

func (r *reads) slotsOf(number uint32) map[*symbol][]snapshot.Edge {
	if r.slots[number] == nil {
		slots := map[*symbol][]snapshot.Edge{}
		for e, link := range r.g.Edges(r.at(number).node) {
			if link.Type() == snapshot.ContextEdge {
				s := r.symbolNamed(r.g.EdgeNames[e])
				slots[s] = append(slots[s], e)
			}
		}
		r.slots[number] = slots
	}
	return r.slots[number]
}

// wants reports whether, in the current walk, f means this environment's variable by that name.
func (r *reads) wants(f *function, number uint32, name snapshot.Name) bool {
	s := r.symbolNamed(name)
	if s.wantedBy != f || s.walk == r.walks && s.environment != number {
		return false
	}
	s.walk, s.environment = r.walks, number
	return true
}

func (r *reads) symbolNamed(name snapshot.Name) *symbol {
	if r.symbolOf[name] == 0 {
		r.table = append(r.table, r.symbol(r.g.Strings.Text(name)))
		r.symbolOf[name] = uint32(len(r.table))
	}
	return r.table[r.symbolOf[name]-1]
}

func (r *reads) symbol(name string) *symbol {
	s := r.symbols[name]
	if s == nil {
		s = &symbol{}
		r.symbols[name] = s
	}
	return s
}
