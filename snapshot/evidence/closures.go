package evidence

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// closures is the heap's functions, grouped by the code that they share, and the environments
// that they close over. V8 calls an environment a context.
type closures struct {
	scripts   map[uint32]*script
	functions []*function
	// environments are those that some closure leads to.
	environments []environment
	// numbers is indexed by Node: 1 + an index into environments, or 0.
	numbers    []uint32
	scopes     map[uint32]*scope.Scope           // by environment number, once asked for
	blockNames map[snapshot.Node][]snapshot.Name // by ScopeInfo
}

// function is all the closures that were made from one function in the source.
type function struct {
	script   *script
	location snapshot.Location // of the first closure
	// starts has the number of each closure's environment, if it has one, without runs of equal ones.
	starts []uint32
}

// environment is one context node.
type environment struct {
	node   snapshot.Node
	parent uint32 // a number, or 0
	// keeper is the first closure found that leads here. It tells whose source the variables are in.
	keeper   snapshot.Node
	function uint32 // the keeper's
}

func (c *Code) closures() *closures {
	if c.heap == nil {
		c.heap = groupClosures(c.g)
	}
	return c.heap
}

func groupClosures(g *snapshot.Graph) *closures {
	h := &closures{
		scripts: map[uint32]*script{}, numbers: column.Make[uint32](g.NodeCount()),
		scopes: map[uint32]*scope.Scope{}, blockNames: map[snapshot.Node][]snapshot.Name{},
	}
	type position struct{ script, line, column uint32 }
	type entry struct {
		position
		function uint32 // 1 + an index
	}
	indexes := map[position]uint32{}
	var recent [256]entry // A heap of a million closures has them from a handful of functions.
	for _, l := range g.Locations {
		if g.Types[l.Node] != snapshot.Closure {
			continue
		}
		at := position{l.ScriptID, l.Line, l.Column}
		cached := &recent[(l.Line*31+l.Column)%uint32(len(recent))]
		if cached.position != at || cached.function == 0 {
			if indexes[at] == 0 {
				h.addFunction(g, l)
				indexes[at] = uint32(len(h.functions))
			}
			*cached = entry{at, indexes[at]}
		}
		h.addClosure(g, l.Node, cached.function-1)
	}
	return h
}

func (h *closures) addFunction(g *snapshot.Graph, l snapshot.Location) {
	s := h.scripts[l.ScriptID]
	if s == nil {
		s = &script{id: int(l.ScriptID)}
		h.scripts[l.ScriptID] = s
	}
	if s.node == snapshot.Root {
		s.findNode(g, l.Node)
	}
	f := &function{script: s, location: l}
	s.functions = append(s.functions, f)
	h.functions = append(h.functions, f)
}

func (h *closures) addClosure(g *snapshot.Graph, closure snapshot.Node, index uint32) {
	var start, child uint32
	n, ok := g.Follow(closure, snapshot.InternalEdge, "context")
	for ok {
		number := h.numbers[n]
		known := number != 0
		if !known {
			if !isEnvironment(g, n) {
				break
			}
			h.environments = column.Append(h.environments, environment{node: n, keeper: closure, function: index})
			number = uint32(len(h.environments))
			h.numbers[n] = number
		}
		if child == 0 {
			start = number
		} else if !known || number < start { // Otherwise the links form a ring, in a damaged file.
			h.at(child).parent = number
		}
		if known {
			break
		}
		child = number
		n, ok = g.Follow(n, snapshot.InternalEdge, "previous")
	}
	if f := h.functions[index]; start != 0 && (len(f.starts) == 0 || f.starts[len(f.starts)-1] != start) {
		f.starts = column.Append(f.starts, start)
	}
}

func (h *closures) at(number uint32) *environment { return &h.environments[number-1] }

// scriptOf returns the script that declares an environment's variables, unless eval is at work.
func (h *closures) scriptOf(number uint32) *script { return h.functions[h.at(number).function].script }

// isEnvironment leaves out the native context, in which every chain ends.
func isEnvironment(g *snapshot.Graph, n snapshot.Node) bool {
	return g.Strings.HasPrefix(g.Names[n], "system / Context")
}
