package place

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
)

// anchor is an object at which paths start, however the runtime holds it: a global object, or
// the environment with a script's own variables. That cuts out the module loader, and keeps a
// variable's place the same whichever closure happens to be the shortest way to it.
type anchor struct {
	node snapshot.Node
	name string // of the script; "" for a global object
}

// anchors returns the user's scripts first, so that their variables win a tie.
func (m *Map) anchors() []anchor {
	all := append(m.scriptAnchors(), m.realmAnchors()...)
	rank := func(a anchor) int {
		if a.name == "" {
			return 1
		}
		return 2 * foreignness(a.name)
	}
	slices.SortStableFunc(all, func(a, b anchor) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.name, b.name))
	})
	return all
}

// scriptAnchors finds the scripts whose closures all lead to one outermost environment. A
// script that was loaded several times is left to whatever holds it, as that may be a leak.
func (m *Map) scriptAnchors() []anchor {
	type script struct {
		outermost snapshot.Node
		several   bool
	}
	scripts := map[uint32]*script{}
	var latest *script
	latestID, latestEnclosing, latestOutermost := uint32(0), snapshot.Root, snapshot.Root
	for _, at := range m.g.Locations {
		if m.g.Types[at.Node] != snapshot.Closure {
			continue
		}
		if latest == nil || at.ScriptID != latestID {
			if latest, latestID = scripts[at.ScriptID], at.ScriptID; latest == nil {
				latest = &script{}
				scripts[at.ScriptID] = latest
				m.files[at.ScriptID] = m.fileOf(at.Node)
			}
		}
		if latest.several {
			continue
		}
		outermost, ok := m.follow(at.Node, labelContext)
		if !ok || m.classOf(outermost) != classScope {
			continue
		}
		if enclosing, ok := m.enclosing(outermost); ok {
			if enclosing != latestEnclosing {
				latestEnclosing, latestOutermost = enclosing, m.outermost(enclosing)
			}
			outermost = latestOutermost
		}
		latest.several = latest.outermost != snapshot.Root && latest.outermost != outermost
		latest.outermost = outermost
	}
	loads := map[string]int{}
	for id := range scripts {
		loads[loadName(m.files[id])]++
	}
	var anchors []anchor
	for id, s := range scripts {
		if file := m.files[id]; file != "" && s.outermost != snapshot.Root && !s.several {
			m.scripts[s.outermost] = file
			if loads[loadName(file)] == 1 {
				anchors = append(anchors, anchor{s.outermost, file})
			}
		}
	}
	return anchors
}

// loadName is the same for each load of a script, also under a query or a numbered name.
func loadName(file string) string {
	file, _, _ = strings.Cut(file, "?")
	if IsRuntimeScript(file) || isLibrary(file) {
		return file
	}
	return generalize(file)
}

func (m *Map) enclosing(scope snapshot.Node) (snapshot.Node, bool) {
	previous, ok := m.follow(scope, labelPrevious)
	return previous, ok && m.classOf(previous) == classScope
}

func (m *Map) outermost(scope snapshot.Node) snapshot.Node {
	const deepest = 1000 // of nested functions; it also ends a cycle in a damaged file
	for range deepest {
		enclosing, ok := m.enclosing(scope)
		if !ok {
			break
		}
		scope = enclosing
	}
	return scope
}

// fileOf returns the name of a closure's script, or "".
func (m *Map) fileOf(closure snapshot.Node) string {
	g := m.g
	shared, ok := g.Follow(closure, snapshot.InternalEdge, "shared")
	if !ok {
		return ""
	}
	script, ok := g.Follow(shared, snapshot.InternalEdge, "script")
	if !ok {
		if script, ok = g.Follow(shared, snapshot.InternalEdge, "script_or_debug_info"); !ok {
			return ""
		}
	}
	if inner, ok := g.Follow(script, snapshot.InternalEdge, "script"); ok { // it was the debug info
		script = inner
	}
	name := g.Name(script)
	if file, ok := strings.CutPrefix(name, "system / Script / "); ok {
		return file
	} else if strings.HasPrefix(name, "system / ") {
		return ""
	}
	return name
}

// realmAnchors returns the oldest global object of each name, with the environments of its
// classic scripts. Later ones (frames, vm contexts) are left to whatever holds them.
func (m *Map) realmAnchors() []anchor {
	g := m.g
	oldest := map[string]snapshot.Node{}
	for i, t := range g.Types {
		n := snapshot.Node(i)
		if t != snapshot.Hidden && t != snapshot.Native || !m.is(m.classOf(n), realm) {
			continue
		}
		if other, ok := oldest[g.Name(n)]; !ok || g.IDs[n] < g.IDs[other] {
			oldest[g.Name(n)] = n
		}
	}
	var anchors []anchor
	for _, n := range oldest {
		for _, name := range []string{"global_object", "extension"} {
			if global, ok := g.Follow(n, snapshot.InternalEdge, name); ok && g.Types[global] == snapshot.Object {
				anchors = append(anchors, anchor{node: global})
				break
			}
		}
		if table, ok := g.Follow(n, snapshot.InternalEdge, "script_context_table"); ok {
			for _, link := range g.Out(table) {
				if m.classOf(link.To()) == classScope {
					anchors = append(anchors, anchor{link.To(), cmp.Or(m.scripts[link.To()], unnamedScript)})
				}
			}
		}
	}
	if len(anchors) == 0 {
		for _, link := range g.Out(snapshot.Root) {
			if link.Type() == snapshot.ShortcutEdge && g.Types[link.To()] == snapshot.Object {
				anchors = append(anchors, anchor{node: link.To()})
			}
		}
	}
	slices.SortFunc(anchors, func(a, b anchor) int { return cmp.Compare(g.IDs[a.node], g.IDs[b.node]) })
	return anchors
}

const unnamedScript = "(script)"

// portableName is the part of a script's name that two copies of a program have in common.
func portableName(file string) string {
	file, _, _ = strings.Cut(strings.ReplaceAll(file, `\`, "/"), "?")
	if IsRuntimeScript(file) {
		return file
	}
	if at := strings.LastIndex(file, "node_modules/"); at >= 0 {
		return file[at+len("node_modules/"):]
	}
	return path.Base(file)
}
