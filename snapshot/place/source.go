package place

import (
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// This file is what a Tracer does better when it has the program's source.

// LocationAt returns a site's position, with the text of its line.
func LocationAt(site evidence.Site) *Location {
	return &Location{File: site.File, Line: site.Line, Column: site.Column, Source: site.Quote}
}

// variableName returns the name of the variable that a hop follows, or "" if it follows none.
func (t *Tracer) variableName(h hop) string {
	switch {
	case t.Code != nil && t.isVariable(h):
		return t.Code.VariableName(h.from, h.edge)
	case t.g.Links[h.edge].Type() == snapshot.ContextEdge:
		return t.g.EdgeName(h.edge)
	}
	return ""
}

// isVariable also knows the variables of a block, which Node writes as hidden edges.
func (m *Map) isVariable(h hop) bool {
	edgeType := m.g.Links[h.edge].Type()
	return edgeType == snapshot.ContextEdge || edgeType == snapshot.HiddenEdge && m.classOf(h.from) == classScope
}

// restore gives a closure or an instance from a bundle its original name and location.
func (t *Tracer) restore(o Object) Object {
	if t.Code == nil || o.Location == nil || !t.Code.IsGenerated(o.Node) {
		return o
	}
	site, ok := t.Code.Origin(o.Node)
	if !ok {
		return o
	}
	site.Quote = ""
	if o.Location = LocationAt(site); t.g.Types[o.Node] == snapshot.Closure {
		o.Detail = site.Name
	} else if o.Class == t.g.Name(o.Node) {
		o.Class = site.Name
	}
	return o
}

// quoted returns an object's location with the text of its line.
func (t *Tracer) quoted(o Object) *Location {
	if t.Code != nil {
		if site, ok := t.Code.Origin(o.Node); ok {
			return LocationAt(site)
		}
	}
	return o.Location
}

// declaration returns where the last variable or property on a path is declared, or nil. Of the
// user's own code, a library's and the runtime's, the first that the path has counts.
func (t *Tracer) declaration(root Root, named []Step) *Location {
	if t.Code == nil {
		return nil
	}
	var best *Location
	var owner evidence.Site // of the object that the steps so far lead to
	for i, step := range named {
		var site evidence.Site
		var found bool
		switch {
		case step.Kind == VariableStep:
			if site, found = t.Code.Variable(step.Via); !found && i == 0 {
				site, found = t.topLevel(root, step.Edge)
			}
		case step.Kind != PropertyStep || step.Repeat > 1:
		case i == 0 && root.Kind == GlobalRoot:
			site, found = t.topLevel(root, step.Edge)
		default:
			site, found = t.Code.Property(owner, step.Edge)
		}
		if found && (best == nil || foreignness(site.File) <= foreignness(best.File)) {
			best = LocationAt(site)
		}
		// A class defines the fields of its instances. Anything else is filled in where it is made.
		if step.Location != nil && !slices.Contains([]string{"Object", "Function"}, step.Class) {
			owner, _ = t.Code.Origin(step.Node)
		} else if found {
			owner = site
		}
	}
	return best
}

// topLevel looks in the root's own script, or for a global in all of the user's.
func (t *Tracer) topLevel(root Root, name string) (evidence.Site, bool) {
	return t.Code.TopLevel(name, func(file string) bool {
		if root.Kind == ScriptRoot && root.Name != unnamedScript {
			return file == root.Name
		}
		return foreignness(file) == 0
	})
}
