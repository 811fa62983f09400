// Package class sorts a heap's nodes into the classes of Chrome DevTools, and computes its Summary
// and Comparison views.
//
// A class is a name and, for an instance, the place of its constructor, so two constructors with
// one name are two classes. Plain objects are named after their properties where many share them.
package class

import (
	"fmt"
	"strings"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// Index is a position in a Table's Classes.
type Index uint32

// Class is a row of DevTools' views.
type Class struct {
	Name string
	// Located says whether the next three are known. Lines and columns start at 0.
	Located                bool
	ScriptID, Line, Column uint32

	// shadowed marks the class of a type, such as all closures, if some object has its name, as
	// one made from Function.prototype does. DevTools then shows the object's row and loses this one.
	shadowed bool
}

// Key is unique to a class, and is DevTools' key for it, if DevTools shows it.
func (c Class) Key() string {
	if c.shadowed {
		return "type," + c.Name
	}
	if !c.Located {
		return "," + c.Name
	}
	return fmt.Sprintf("%d,%d,%d,%s", c.ScriptID, c.Line, c.Column, c.Name)
}

// Table has the class of every node of a graph.
type Table struct {
	Classes []Class
	Of      []Index // indexed by Node

	types   int             // the first classes are those of the node types
	indexes map[Class]Index // of the others
}

// Assign gives each of g's nodes its class.
func Assign(g *snapshot.Graph) *Table {
	t, plain := assignNamed(g)
	t.markShadowed(t)
	t.assignPlain(plain, plain.interfaces())
	return t
}

// markShadowed marks t's classes of types whose names the objects of another table, or t, have.
func (t *Table) markShadowed(by *Table) {
	for i, c := range t.Classes[:t.types] {
		if _, taken := by.indexes[Class{Name: c.Name}]; taken {
			t.Classes[i].shadowed = true
		}
	}
}

func (t *Table) intern(c Class) Index {
	index, ok := t.indexes[c]
	if !ok {
		index = Index(len(t.Classes))
		t.Classes = append(t.Classes, c)
		t.indexes[c] = index
	}
	return index
}

// assignNamed does all but the plain objects, which it only groups by their properties.
func assignNamed(g *snapshot.Graph) (*Table, *plainObjects) {
	t := &Table{Of: column.Make[Index](g.NodeCount()), types: len(g.TypeNames), indexes: map[Class]Index{}}
	for nodeType := range t.types {
		t.Classes = append(t.Classes, Class{Name: typeClass(g, snapshot.NodeType(nodeType))})
	}
	plain, detached, locations := newPlainObjects(g), Detached(g), g.Locations
	// Nodes with one name nearly always have one class, so remember the latest for each name.
	type recent struct {
		name     snapshot.Name
		at       Class
		detached bool
		plain    bool
		known    bool
		index    Index
	}
	var recents [1024]recent
	for i, nodeType := range g.Types {
		if nodeType != snapshot.Object && nodeType != snapshot.Native {
			t.Of[i] = Index(nodeType)
			continue
		}
		n, name := snapshot.Node(i), g.Names[i]
		var at Class
		for len(locations) > 0 && locations[0].Node < n {
			locations = locations[1:]
		}
		if len(locations) > 0 && locations[0].Node == n && nodeType == snapshot.Object {
			at = Class{Located: true, ScriptID: locations[0].ScriptID, Line: locations[0].Line, Column: locations[0].Column}
		}
		renamed := nodeType == snapshot.Native && g.Detachedness != nil && detached.Has(uint32(n))
		r := &recents[(uint32(name)+at.Line*31)%uint32(len(recents))]
		if !r.known || r.name != name || r.at != at || r.detached != renamed {
			*r = recent{name: name, at: at, detached: renamed, known: true}
			at.Name = nameClass(g.Name(n), renamed)
			r.plain, r.index = at.Name == "Object", t.intern(at)
		}
		t.Of[n] = r.index
		if r.plain && nodeType == snapshot.Object {
			plain.add(n)
		}
	}
	return t, plain
}

func typeClass(g *snapshot.Graph, t snapshot.NodeType) string {
	switch t {
	case snapshot.Hidden:
		return "(system)"
	case snapshot.Code:
		return "(compiled code)"
	case snapshot.Closure:
		return "Function"
	case snapshot.RegExp:
		return "RegExp"
	}
	return "(" + g.TypeNames[t] + ")"
}

func nameClass(name string, detached bool) string {
	if detached {
		return DetachedPrefix + WithoutAttributes(name)
	}
	if element, ok := strings.CutPrefix(name, DetachedPrefix); ok {
		return DetachedPrefix + WithoutAttributes(element)
	}
	return WithoutAttributes(name)
}

// WithoutAttributes cuts the name of an element, such as <div id="a">, down to <div>.
func WithoutAttributes(name string) string {
	if tag, _, found := strings.Cut(name, " "); found && strings.HasPrefix(name, "<") {
		return tag + ">"
	}
	return name
}
