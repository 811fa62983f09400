package heaptest

import (
	"maps"
	"slices"
	"strconv"

	"github.com/heapscope/heapscope/snapshot"
)

// Program is a model of a running script, whose heap it lays out as Node does. As in V8, an
// object gets its id when a snapshot first sees it.
type Program struct {
	// Script has the top-level variables of main.js, and Global the global object's properties.
	Script, Global *Object

	lastID snapshot.ID
}

// Object is a JavaScript value in a Program.
type Object struct {
	Class    string
	Size     uint64
	Fields   map[string]*Object // named in the program's code; a scope's variables
	Keys     map[string]*Object // computed names
	Elements []*Object
	Store    uint64 // bytes of the backing store

	kind  snapshot.NodeType
	scope *Object
	id    snapshot.ID
}

// NewProgram returns a program with no variables.
func NewProgram() *Program {
	return &Program{Script: NewScope(), Global: New("global"), lastID: 99}
}

// New returns an instance of a class, with fields given as name, value, name, value.
func New(class string, fields ...any) *Object {
	o := &Object{Class: class, Size: 64, Fields: map[string]*Object{}, Keys: map[string]*Object{}, kind: snapshot.Object}
	for pair := range slices.Chunk(fields, 2) {
		o.Fields[pair[0].(string)] = pair[1].(*Object)
	}
	return o
}

// NewScope returns an environment with those variables.
func NewScope(variables ...any) *Object { return New("system / Context", variables...) }

// NewString returns a string.
func NewString(text string) *Object {
	return &Object{Class: text, Size: uint64(16 + len(text)), kind: snapshot.String}
}

// NewClosure returns a function of main.js that closes over a scope, within the script's own.
func (p *Program) NewClosure(name string, scope *Object) *Object {
	if scope != p.Script {
		scope.scope = p.Script
	}
	return &Object{Class: name, Size: 56, kind: snapshot.Closure, scope: scope}
}

// ResetIDs makes the next snapshot number everything anew, as another process would.
func (p *Program) ResetIDs() {
	p.each(func(o *Object) { o.id = 0 })
	p.lastID = 101 + 2*(p.lastID%7)
}

func (p *Program) each(visit func(*Object)) {
	seen := map[*Object]bool{p.Script: true, p.Global: true}
	for queue := []*Object{p.Script, p.Global}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		visit(o)
		for _, held := range slices.Concat(sortedValues(o.Fields), sortedValues(o.Keys), o.Elements, []*Object{o.scope}) {
			if held != nil && !seen[held] {
				seen[held] = true
				queue = append(queue, held)
			}
		}
	}
}

func sortedValues(m map[string]*Object) (values []*Object) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

// Snapshot returns the heap as it is now.
func (p *Program) Snapshot() *snapshot.Graph {
	b := snapshot.NewBuilder(0, 0)
	fresh := func() snapshot.ID { p.lastID += 2; return p.lastID }
	internal := func(from snapshot.Node, name string, to snapshot.Node) {
		b.AddEdge(from, snapshot.InternalEdge, b.Intern(name), to)
	}
	root := b.AddNode(snapshot.Synthetic, b.Intern(""), 1, 0)
	script := b.AddNode(snapshot.Code, b.Intern("/app/main.js"), 3, 100)
	code := b.AddNode(snapshot.Code, b.Intern("main"), 5, 100)
	internal(code, "script", script)
	b.AddNode(snapshot.String, b.Intern("garbage"), fresh(), 0)

	if p.Global.Fields["main"] == nil {
		p.Global.Fields["main"] = p.NewClosure("main", p.Script)
	}
	nodes := map[*Object]snapshot.Node{}
	p.each(func(o *Object) {
		if o.id == 0 {
			o.id = fresh()
		}
		nodes[o] = b.AddNode(o.kind, b.Intern(o.Class), o.id, o.Size)
	})
	b.AddEdge(root, snapshot.ShortcutEdge, b.Intern("global"), nodes[p.Global])
	inCode := map[string]bool{}
	p.each(func(o *Object) {
		n, named := nodes[o], snapshot.PropertyEdge
		switch {
		case o.kind == snapshot.Closure:
			internal(n, "shared", code)
			internal(n, "context", nodes[o.scope])
			b.Graph.Locations = append(b.Graph.Locations, snapshot.Location{Node: n, ScriptID: 1, Line: 9})
		case o.Class == "system / Context":
			if named = snapshot.ContextEdge; o.scope != nil {
				internal(n, "previous", nodes[o.scope])
			}
		}
		for _, name := range slices.Sorted(maps.Keys(o.Fields)) {
			b.AddEdge(n, named, b.Intern(name), nodes[o.Fields[name]])
			if !inCode[name] {
				inCode[name] = true
				internal(code, strconv.Itoa(len(inCode)), b.AddNode(snapshot.String, b.Intern(name), fresh(), 0))
			}
		}
		for _, key := range slices.Sorted(maps.Keys(o.Keys)) {
			b.AddEdge(n, snapshot.PropertyEdge, b.Intern(key), nodes[o.Keys[key]])
		}
		for i, element := range o.Elements {
			b.AddEdge(n, snapshot.ElementEdge, snapshot.Name(i), nodes[element])
		}
		if size := o.Store + 8*uint64(len(o.Elements)); size > 0 {
			internal(n, "elements", b.AddNode(snapshot.Array, b.Intern("(object elements)"), fresh(), size))
		}
	})
	return build(b)
}
