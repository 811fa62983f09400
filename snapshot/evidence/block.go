package evidence

import (
	"slices"
	"strings"

	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// Up to Node 26, V8 names the variables of functions and modules only. Those of a block, a loop or
// a catch clause are hidden edges, numbered in the order of their slots, but with no number for a
// slot that holds a small integer. The names are in the scope's ScopeInfo, in the same order. So
// an edge is one of a few neighbouring variables, and mostly of just one.

// mostBlockVariables lets one word hold a bit for each. Larger blocks are left unnamed.
const mostBlockVariables = 64

// block is an environment whose variables have no named edges.
type block struct {
	names []snapshot.Name // nil if the environment is not of this sort
	// numbered counts the slots that are known to have a number.
	numbered int
}

func (h *closures) blockOf(g *snapshot.Graph, env snapshot.Node) block {
	var b block
	for e, link := range g.Edges(env) {
		switch link.Type() {
		case snapshot.ContextEdge:
			return block{}
		case snapshot.HiddenEdge:
			b.numbered = max(b.numbered, int(min(g.EdgeNames[e], mostBlockVariables))+1)
		}
	}
	if b.numbered == 0 {
		return block{}
	}
	info, _ := g.Follow(env, snapshot.InternalEdge, "scope_info")
	names, known := h.blockNames[info]
	if !known {
		for _, link := range g.Out(info) {
			if link.Type() == snapshot.HiddenEdge && g.Types[link.To()] == snapshot.String {
				names = append(names, g.Names[link.To()])
			}
		}
		h.blockNames[info] = names
	}
	// An environment is four words and its slots. If the names are not those, none can be trusted.
	words := uint64(4 + len(names))
	if size := g.Sizes.Of(env); size != 8*words && size != 4*words || len(names) > mostBlockVariables || b.numbered > len(names) {
		return block{}
	}
	b.names = names
	return b
}

// span returns the slots, from one up to another, of which the edge with that number may be.
func (b block) span(number snapshot.Name) (from, to int) {
	return int(number), int(number) + 1 + len(b.names) - b.numbered
}

// isSlot reports whether an edge of an environment, whose block is b, is a variable's.
func (b block) isSlot(link snapshot.Link) bool {
	return link.Type() == snapshot.ContextEdge || link.Type() == snapshot.HiddenEdge && b.names != nil
}

// likelyNames returns the variables that a slot's edge most likely stands for. With the source,
// it takes those that start as numbers to be the ones without an edge.
func (c *Code) likelyNames(number uint32, slot snapshot.Edge) []string {
	if c.g.Links[slot].Type() == snapshot.ContextEdge {
		return []string{c.g.EdgeName(slot)}
	}
	b := c.heap.blockOf(c.g, c.heap.at(number).node)
	if !b.isSlot(c.g.Links[slot]) {
		return nil
	}
	if len(b.names) > b.numbered {
		if declared := c.scopeOf(number); declared != nil {
			others := slices.DeleteFunc(slices.Clone(b.names), func(name snapshot.Name) bool {
				return c.heap.scriptOf(number).startsAsNumber(declared.Lookup(c.g.Strings.Text(name)))
			})
			if len(others) >= b.numbered {
				b.names = others
			}
		}
	}
	from, to := b.span(c.g.EdgeNames[slot])
	var names []string
	for _, name := range b.names[from:to] {
		names = append(names, c.g.Strings.Text(name))
	}
	return names
}

// startsAsNumber reports whether a variable is declared as in `count = 0;`.
func (s *script) startsAsNumber(v *scope.Variable) bool {
	if v == nil || v.Kind != scope.Let && v.Kind != scope.Const || !strings.HasPrefix(s.text.source[v.Offset:], v.Name) {
		return false
	}
	// With a keyword before it, the name is not in a pattern, where the number would be a default.
	before := strings.TrimRight(s.text.source[:v.Offset], " ")
	if !strings.HasSuffix(before, "const") && !strings.HasSuffix(before, "let") {
		return false
	}
	value, assigns := strings.CutPrefix(strings.TrimLeft(s.text.source[v.Offset+len(v.Name):], " "), "=")
	value = strings.TrimLeft(value, " -")
	rest := strings.TrimLeft(value, "0123456789_")
	return assigns && len(rest) < len(value) && (strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, ","))
}

// VariableName returns the name, as it was before minifying, of the variable that an edge of an
// environment stands for. Where V8 leaves a doubt it is several, as in "rows or total". It
// is "" if the edge is no variable's.
func (c *Code) VariableName(env snapshot.Node, slot snapshot.Edge) string {
	number := c.closures().numbers[env]
	if number == 0 {
		if c.g.Links[slot].Type() == snapshot.ContextEdge {
			return c.g.EdgeName(slot)
		}
		return ""
	}
	names := c.likelyNames(number, slot)
	if c.IsGenerated(env) {
		for i, name := range names {
			if site, ok := c.declaration(number, name); ok {
				names[i] = site.Name
			}
		}
	}
	return strings.Join(names, " or ")
}
