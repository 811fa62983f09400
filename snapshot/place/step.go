package place

import (
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// Location is a position in a script. Lines and columns start at 1, and are 0 if not known.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Source is the text of the line, for a declaration in a script whose source is at hand.
	Source string `json:"source,omitempty"`
}

// StepKind says how a step's object is held.
type StepKind string

// The kinds of step.
const (
	VariableStep StepKind = "variable"
	PropertyStep StepKind = "property"
	EntryStep    StepKind = "entry"    // an element, or a key or value of a collection
	ScopeStep    StepKind = "scope"    // from a closure to its environment
	WeakStep     StepKind = "weakmap"  // from a key to its value; the edge is the WeakMap's name
	InternalStep StepKind = "internal" // held by the runtime, on the previous object's behalf
)

// Object describes a node for a report.
type Object struct {
	Class string      `json:"class"`
	ID    snapshot.ID `json:"id"`
	// Detail is a function's name, a plain object's fields, or a string's start if that was asked for.
	Detail string `json:"detail,omitempty"`
	// Location is that of a closure, or of an instance's constructor.
	Location *Location `json:"location,omitempty"`

	Node snapshot.Node `json:"-"`
}

// Step is a reference, with the object that it leads to.
type Step struct {
	Edge string `json:"edge"`
	Object
	// Repeat is above 1 in the steps of a loop, such as a list's "next". The last of a run of
	// such steps leads to an object like the one that the first leaves.
	Repeat int      `json:"repeat"`
	Kind   StepKind `json:"kind"`
	Cut    bool     `json:"cut,omitempty"` // this is the reference to cut

	// Owner has the variable or property: it may be an environment that the steps leave out.
	Owner snapshot.Node `json:"-"`
	Via   snapshot.Edge `json:"-"` // Owner's edge
}

// RootKind says what a path starts at.
type RootKind string

// The kinds of root.
const (
	ScriptRoot RootKind = "script" // the top-level variables of a script
	GlobalRoot RootKind = "global"
	NativeRoot RootKind = "native" // the runtime's own code, through a handle
	StackRoot  RootKind = "stack"
)

// Root is the start of a path.
type Root struct {
	Kind RootKind `json:"kind"`
	Name string   `json:"name"`
}

// Tracer retells the paths of a Map. Unless ShowStrings is set, it never tells the contents of a
// string, or a key, that is not also in the program's code.
type Tracer struct {
	*Map
	ShowStrings bool
	// Code, if set, supplies declarations, and the names and lines from before a build step.
	Code *evidence.Code

	nested bool // naming a WeakMap, whose own path may lead through another
}

// PathTo returns the path from a root to n.
func (t *Tracer) PathTo(n snapshot.Node) (Root, []Step) { return t.tell(t.walkTo(n)) }

func (t *Tracer) tell(w walk) (Root, []Step) {
	// The synthetic nodes at the start of a path are one root.
	for len(w.moves) > 0 && t.g.Types[t.target(w.moves[0].hop)] == snapshot.Synthetic {
		w = walk{t.target(w.moves[0].hop), w.moves[1:]}
	}
	// V8 keeps the `this` of all classic scripts, which is the global object, in a scope of its own.
	if len(w.moves) > 1 && t.rootAt(w.start).Name == unnamedScript && t.variableName(w.moves[0].hop) == "this" {
		w = walk{t.target(w.moves[0].hop), w.moves[1:]}
	}
	return t.rootAt(w.start), t.steps(w.moves)
}

func (t *Tracer) rootAt(n snapshot.Node) Root {
	switch class := t.classOf(n); {
	case class == classScope && t.scripts[n] != "":
		return Root{ScriptRoot, t.scripts[n]}
	case class == classScope:
		return Root{ScriptRoot, unnamedScript}
	case t.g.Types[n] == snapshot.Object, cleanName(t.g.Name(n)) == "Window":
		return Root{GlobalRoot, globalName(cleanName(t.g.Name(n)))}
	case t.is(class, stack):
		return Root{StackRoot, t.g.Name(n)}
	}
	return Root{NativeRoot, t.g.Name(n)}
}

// steps joins each run of moves through plumbing to the move that ends it.
func (t *Tracer) steps(moves []move) []Step {
	steps := []Step{}
	var step Step
	for i, m := range moves {
		step.Repeat = max(step.Repeat, m.repeat)
		if edge, kind := t.edgeOf(m.hop); step.Kind == "" || kind != InternalStep && (kind != EntryStep || step.Kind == InternalStep) {
			step.Edge, step.Kind, step.Owner, step.Via = edge, kind, m.from, m.edge
		}
		to := t.target(m.hop)
		if i < len(moves)-1 && t.isPlumbing(m.from, to) {
			continue
		}
		step.Object = t.Describe(to)
		if t.classOf(to) == classScope && step.Kind == InternalStep {
			step.Edge, step.Kind = "(scope)", ScopeStep
		}
		steps, step = append(steps, step), Step{}
	}
	return steps
}

func (t *Tracer) isPlumbing(from, n snapshot.Node) bool {
	if class := t.classOf(n); class != classScope {
		return t.is(class, plumbing|internal|realm) || t.IsPart(n)
	}
	return t.classOf(from) == classScope // enclosing environments are shown as one
}

// edgeOf words a hop.
func (t *Tracer) edgeOf(h hop) (string, StepKind) {
	g, e := t.g, h.edge
	switch edgeType := g.Links[e].Type(); edgeType {
	case snapshot.ContextEdge, snapshot.HiddenEdge:
		if name := t.variableName(h); name != "" {
			return name, VariableStep
		}
	case snapshot.WeakKeyEdge, snapshot.WeakTableEdge:
		return t.weakMapName(e), WeakStep
	case snapshot.PropertyEdge:
		label := t.labelOf(e, edgeType)
		if label != labelKey && (label != labelDoubtful || !t.looksLikeMap(h.from) && t.mayTell(h)) {
			return propertyName(g.EdgeName(e)), PropertyStep
		}
		if key := g.EdgeName(e); t.isScriptName(key) {
			return `["` + portableName(key) + `"]`, EntryStep
		}
		if t.ShowStrings {
			return `["` + shorten(g.EdgeName(e)) + `"]`, EntryStep
		}
		return "[key]", EntryStep
	case snapshot.ElementEdge:
		if g.Types[h.from] == snapshot.Object {
			return "[]", EntryStep
		}
	case snapshot.InternalEdge:
		if name, ok := t.exportName(h.from); ok {
			return name, VariableStep
		}
		if strings.HasSuffix(g.EdgeName(e), " / "+ConsoleEdge) {
			return ConsoleEdge, InternalStep
		}
		if !t.isSlot(e) {
			return internalEdgeName(g.EdgeName(e)), InternalStep
		}
		if t.IsPart(h.from) {
			return t.slotName(h), EntryStep
		}
	}
	return "(internal)", InternalStep
}

// mayTell reports whether a doubtful name may be shown. An object with one key looks like any other,
// so a plain object's property is told only if the source has its name.
func (t *Tracer) mayTell(h hop) bool {
	return t.ShowStrings || t.classOf(h.from) != classObject || t.Code != nil && t.Code.Mentions(t.g.EdgeName(h.edge))
}

// isScriptName recognises the keys of a module cache, which are no secret and say whose module it is.
func (t *Tracer) isScriptName(key string) bool {
	for _, file := range t.files {
		if file != "" && (file == key || file == "file://"+key) {
			return true
		}
	}
	return false
}

// slotName gives a Map's value its key, if that may be told.
func (t *Tracer) slotName(h hop) string {
	key, ok := t.keyBefore(h.from, h.edge)
	if ok && t.g.Types[key] == snapshot.String && (t.ShowStrings || t.inCode.Has(uint32(t.g.Names[key]))) {
		return `["` + shorten(t.g.Name(key)) + `"]`
	}
	return "[]"
}

// exportName names the cell in which an ES module keeps an exported variable.
func (t *Tracer) exportName(cell snapshot.Node) (string, bool) {
	g := t.g
	if !g.Strings.Is(g.Names[cell], "system / Cell") {
		return "", false
	}
	for i, nodeType := range g.Types {
		module := snapshot.Node(i)
		if nodeType != snapshot.Hidden && nodeType != snapshot.Native || !g.Strings.Is(g.Names[module], "system / SourceTextModule") {
			continue
		}
		for _, table := range g.Out(module) {
			for e, link := range g.Edges(table.To()) {
				if link.To() != cell {
					continue
				}
				if key, ok := t.keyBefore(table.To(), e); ok && g.Types[key] == snapshot.String {
					return g.Name(key), true
				}
			}
		}
	}
	return "", false
}

// weakMapName names the WeakMap that an entry's edge belongs to.
func (t *Tracer) weakMapName(e snapshot.Edge) string {
	_, id := t.g.Pair(e)
	table := slices.Index(t.g.IDs, id)
	if table < 0 || t.nested || !t.IsPart(snapshot.Node(table)) {
		return "WeakMap"
	}
	nested := Tracer{Map: t.Map, ShowStrings: t.ShowStrings, Code: t.Code, nested: true}
	segments := nameSegments(nested.PathTo(t.from[table]))
	return segments[len(segments)-1].String()
}

// Describe returns what a report tells of n.
func (t *Tracer) Describe(n snapshot.Node) Object {
	g := t.g
	o := Object{ID: g.IDs[n], Node: n, Location: t.Locate(n)}
	switch nodeType, class := g.Types[n], t.classOf(n); {
	case class == classScope:
		o.Class = "(scope)"
	case nodeType == snapshot.Closure:
		if o.Class, o.Detail = "Function", g.Name(n); o.Detail == "native_bind" {
			o.Detail = "(bound)"
		}
	case class == classObject:
		o.Class, o.Detail = "Object", t.fields(n)
	case nodeType == snapshot.Object, nodeType == snapshot.Native, nodeType == snapshot.Hidden, nodeType == snapshot.Synthetic:
		o.Class = displayName(cleanName(g.Name(n)))
	case nodeType == snapshot.RegExp:
		o.Class = "RegExp"
	case nodeType == snapshot.Code:
		o.Class = "(compiled code)"
	default:
		o.Class = "(" + g.TypeNames[nodeType] + ")"
		if nodeType == snapshot.String && t.ShowStrings {
			o.Detail = `"` + shorten(g.Name(n)) + `"`
		}
	}
	return t.restore(o)
}

// fields lists the first fields of a plain object that the program's code mentions. A field with
// a small integer has no edge, so an object with only those is described by its hidden class.
func (t *Tracer) fields(n snapshot.Node) string {
	const most = 4
	g := t.g
	var names []string
	add := func(name snapshot.Name) {
		if len(names) <= most && t.inCode.Has(uint32(name)) && !g.Strings.Is(name, "__proto__") && isIdentifier(g.Strings.Text(name)) {
			names = append(names, shorten(g.Strings.Text(name)))
		}
	}
	for e, link := range g.Edges(n) {
		if link.Type() == snapshot.PropertyEdge {
			add(g.EdgeNames[e])
		}
	}
	hiddenClass, _ := g.Follow(n, snapshot.InternalEdge, "map")
	if descriptors, ok := g.Follow(hiddenClass, snapshot.InternalEdge, "descriptors"); ok && len(names) == 0 {
		for _, link := range g.Out(descriptors) {
			if g.Types[link.To()] == snapshot.String {
				add(g.Names[link.To()])
			}
		}
	}
	switch {
	case len(names) == 0:
		return ""
	case len(names) > most:
		names[most] = "…"
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// Locate returns where a closure, or an instance's constructor, is defined, or nil.
func (m *Map) Locate(n snapshot.Node) *Location {
	at, ok := m.g.LocationOf(n)
	if !ok || m.files[at.ScriptID] == "" {
		return nil
	}
	return &Location{File: m.files[at.ScriptID], Line: int(at.Line) + 1, Column: int(at.Column) + 1}
}

// ScriptOf returns the name of the script whose top-level variables an environment has, or "".
func (m *Map) ScriptOf(scope snapshot.Node) string { return m.scripts[scope] }

func shorten(text string) string {
	const longest = 40
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
