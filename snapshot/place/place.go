// Package place says where in a program each object is kept, in terms that stay the same from one
// snapshot to the next, and in words that a developer can search the source for.
//
// A Map gives every object one retainer path, breadth-first from what a developer knows: the
// variables of each script, and the global object. The path, less indexes and keys and with its
// repetitions folded, is the object's place. All the entries of one cache share a place, and so
// do all the links of one list. Places depend on structure only, never on ids, so snapshots that
// share a Table can be compared place by place. A Trace retells one path without V8's internals.
package place

// ID is a position in a Table. A place's parent has a lower ID.
type ID uint32

// The places that every Table starts with.
const (
	Nowhere ID = iota // of what no strong path leads to
	Top               // of the root
)

// Limits that keep the number of places bounded on any heap. Past them, objects share a place.
const (
	mostPlaces   = 1 << 20
	mostChildren = 1 << 12
	mostDepth    = 96
)

// Table holds the places of one or more snapshots. It is not safe for concurrent use.
type Table struct {
	lexicon
	places []place
	steps  map[step]ID
	recent [1 << 12]recentStep // siblings nearly always take the same step
}

type place struct {
	step
	depth    uint16
	children uint16
	internal bool // compiled code, hidden classes and the runtime's caches
	folded   bool // a step from here or from further down leads back here
}

// step is an edge of the tree of places.
type step struct {
	parent       ID
	label, class symbol
}

type recentStep struct {
	step
	to ID
}

// NewTable returns a Table with no places but Nowhere and Top.
func NewTable() *Table {
	return &Table{lexicon: newLexicon(), places: []place{{internal: true}, {}}, steps: map[step]ID{}}
}

// Len returns the number of places.
func (t *Table) Len() int { return len(t.places) }

// Parent returns the place of the objects that hold those at p.
func (t *Table) Parent(p ID) ID { return t.places[p].parent }

// Internal reports whether p holds only what the runtime made for itself, such as compiled code.
func (t *Table) Internal(p ID) bool { return t.places[p].internal }

// Folded reports whether p holds the links of a list, a tree or another recursive structure.
func (t *Table) Folded(p ID) bool { return t.places[p].folded }

// Indexed reports whether the objects at p are the elements, keys or values of a collection.
func (t *Table) Indexed(p ID) bool {
	label := t.places[p].label
	return label == labelIndex || label == labelKey
}

// Strings reports whether the objects at p are strings.
func (t *Table) Strings(p ID) bool { return t.places[p].class == classString }

// Weak reports whether the objects at p are WeakMaps or WeakSets, which hold nothing by themselves.
func (t *Table) Weak(p ID) bool { return t.is(t.places[p].class, weakCollection) }

// Immutable reports whether the objects at p can grow only by being replaced: strings and buffers.
func (t *Table) Immutable(p ID) bool { return t.Strings(p) || t.is(t.places[p].class, binary) }

// Native reports whether the objects at p are the runtime's own, whose references have no names.
func (t *Table) Native(p ID) bool {
	return p == Top || t.is(t.places[p].class, handles|stack|plumbing) && t.places[p].class != classScope
}

// Stack reports whether p is a root that holds passing values.
func (t *Table) Stack(p ID) bool { return t.is(t.places[p].class, stack) }

// Plumbing reports whether the objects at p are ones that no program sees, such as C++ objects.
func (t *Table) Plumbing(p ID) bool {
	return t.is(t.places[p].class, plumbing|internal) && t.places[p].class != classScope
}

// Instances reports whether the objects at p are instances of a class with a purpose of its own,
// rather than environments, plain objects or built-in collections.
func (t *Table) Instances(p ID) bool {
	at := t.places[p]
	return at.depth > 1 && t.words[at.class].kind == classWord && !t.is(at.class, container|plumbing|handles|stack)
}

// RuntimeVariable returns the place of the variable in one of the runtime's own scripts that p is
// at or below, or Nowhere.
func (t *Table) RuntimeVariable(p ID) ID {
	for t.places[p].depth > 2 {
		p = t.places[p].parent
	}
	if script := t.places[t.places[p].parent]; script.label == labelScript && IsRuntimeScript(t.text(script.class)) {
		return p
	}
	return Nowhere
}

// Class returns a number that places have in common if their objects have one class.
func (t *Table) Class(p ID) uint32 { return uint32(t.places[p].class) }

// Under reports whether p is top or lies below it.
func (t *Table) Under(p, top ID) bool {
	for p > top {
		p = t.places[p].parent
	}
	return p == top
}

// SameStep returns the place that is to parent what p is to its own, or Nowhere.
func (t *Table) SameStep(p, parent ID) ID {
	s := t.places[p].step
	s.parent = parent
	return t.steps[s]
}

// String spells out a place, for tests and for debugging.
func (t *Table) String(p ID) string {
	if p <= Top {
		return ""
	}
	at := t.places[p]
	return t.String(at.parent) + " -" + t.text(at.label) + "-> " + t.text(at.class)
}

// next returns the place that a step leads to.
func (t *Table) next(s step) ID {
	slot := &t.recent[(uint32(s.parent)*0x9e3779b1+uint32(s.label)*0x85ebca6b+uint32(s.class)*0xc2b2ae35)>>20]
	if slot.step != s {
		*slot = recentStep{s, t.lookUp(s)}
	}
	return slot.to
}

func (t *Table) lookUp(s step) ID {
	if to, ok := t.steps[s]; ok {
		return to
	}
	parent := t.places[s.parent]
	if parent.internal || len(t.places) >= mostPlaces || parent.depth >= mostDepth {
		return s.parent
	}
	if rest := (step{s.parent, labelKey, classRest}); parent.children >= mostChildren && s.parent != Top && s != rest {
		return t.lookUp(rest)
	}
	to, folds := t.fold(s)
	if folds {
		t.places[to].folded = true
	} else {
		to = ID(len(t.places))
		t.places = append(t.places, place{step: s, depth: parent.depth + 1, internal: s.class == classInternal})
		t.places[s.parent].children++
	}
	t.steps[s] = to
	return to
}

// fold returns the earlier place that a step leads back to, if it repeats what came before.
func (t *Table) fold(s step) (ID, bool) {
	from := t.places[s.parent].class
	generic := t.is(s.class, container)
	if s.class == classLink || s.class == from && !generic {
		return s.parent, true
	}
	// Collections nest without being recursive, so an unnamed step must repeat twice.
	repeats := 1
	if s.label <= lastUnnamedLabel || s.label == labelContext || s.label == labelPrevious {
		repeats = 2
	}
	native := t.is(s.class, element)
	for p := s.parent; p > Top; p = t.places[p].parent {
		at := t.places[p]
		if native && at.class == s.class {
			return p, true
		}
		if at.label == s.label && at.class == s.class && t.places[at.parent].class == from {
			if repeats--; repeats == 0 {
				return p, true
			}
		}
	}
	return Nowhere, false
}
