package vm

import (
	"slices"

	"github.com/heapscope/heapscope/engine/heap"
)

// The slots of a hidden class's cell, which is what keeps them alive.
const (
	shapePrototype = iota
	shapeParent
	shapeKey
	shapeConstructor
	shapeHeader // the first word of a new instance, once the constructor's size has settled
	shapeSlots
)

const (
	// An object with more properties goes to dictionary mode. The limit is
	// lower when the keys are computed, as that suggests a map.
	maxFastProperties = 128
	maxKeyedOverflow  = 12
	maxTransitions    = 1024
	// A constructor's first instances get generous room, and later ones what those needed.
	generousInline = 32
	trialInstances = 7
	defaultInline  = 4
	unsettled      = 255 // the size in shapeHeader until then
	maxClass       = 1<<24 - 1
)

type shapeFlags uint8

const (
	shapeDictionary shapeFlags = 1 << iota // the properties are in a table
	shapeSparse                            // and so are the elements
	shapeNotExtensible
	shapeFixedLength // an array whose length is read-only
	shapeLazy        // a function that has yet to be given length, name and prototype
)

// A shape is a hidden class: the kind, prototype and named properties that
// some objects have in common. It dies with its cell.
type shape struct {
	word   uint32 // as in heap.Header
	count  int32
	flags  shapeFlags
	cell   Value
	family *family
	parent *shape
	// The first count of properties are this shape's; a descendant may own the rest.
	properties *propertyList
	edge       transitionKey
	next       *shape // the first transition
	others     map[transitionKey]*shape
	forIn      *forInCache
}

// A family is a tree of shapes with one root.
type family struct {
	key    rootKey
	first  int // the slot of the first in-object property
	inline int // how many there is room for
	most   int // the greatest count in the tree
	trials int // instances to make before inline settles
}

type rootKey struct {
	prototype        uint32 // its ID, or 0 for null
	kind             Kind
	internal, inline uint8
	flags            shapeFlags
}

type transitionKey struct {
	key        Key
	attributes Attributes
	flags      shapeFlags // to add, if there is no key
}

type property struct {
	key        Key
	attributes Attributes
}

type propertyList struct {
	list  []property
	index map[Key]int32 // built when a long list is searched
}

func (vm *VM) shapeOf(o Value) *shape { return vm.shapes[o.Class()] }

func (vm *VM) shapeIn(cell Value) *shape { return vm.shapes[uint32(cell.Slot(shapeHeader))>>8] }

func (s *shape) prototype() Value { return s.cell.Slot(shapePrototype) }
func (s *shape) list() []property { return s.properties.list[:s.count] }

// words returns the size of a new object of this shape.
func (s *shape) words() int { return heap.HeaderWords + s.family.first + s.family.inline }

func (s *shape) find(k Key) int {
	const maxScanned = 12
	p := s.properties
	if s.count <= maxScanned {
		for i := range p.list[:s.count] {
			if p.list[i].key == k {
				return i
			}
		}
		return -1
	}
	if p.index == nil {
		p.index = make(map[Key]int32, len(p.list))
		// Backwards: a dead descendant's key may have left its address to one of ours.
		for i, property := range slices.Backward(p.list) {
			p.index[property.key] = int32(i)
		}
	}
	if i, ok := p.index[k]; ok && i < s.count {
		return int(i)
	}
	return -1
}

func (vm *VM) newShape(k Kind, prototype Value, f *family, flags shapeFlags) *shape {
	class := uint32(len(vm.shapes))
	if n := len(vm.freeShapes); n > 0 {
		class, vm.freeShapes = vm.freeShapes[n-1], vm.freeShapes[:n-1]
	} else if class > maxClass {
		panic(heap.ErrLimit)
	} else {
		vm.shapes = append(vm.shapes, nil)
	}
	s := &shape{word: class<<8 | uint32(k), flags: flags, family: f, cell: vm.Heap.NewPinned(KindShape, shapeSlots)}
	s.cell.Init(shapePrototype, prototype)
	s.cell.Init(shapeHeader, Value(s.word)|unsettled<<56)
	vm.shapes[class] = s
	vm.Heap.SetClass(class, s.cell)
	return s
}

func (vm *VM) newRoot(key rootKey, prototype Value) *shape {
	if prototype != Null && prototype.Header().Flags&heap.FlagPrototype == 0 {
		prototype.Header().Flags |= heap.FlagPrototype
		if vm.mayHaveElements(prototype) {
			vm.indexedPrototypes = true
		}
	}
	f := &family{key: key, first: objectSlots + int(key.internal), inline: int(key.inline)}
	s := vm.newShape(key.kind, prototype, f, key.flags)
	s.properties = new(propertyList)
	return s
}

func (vm *VM) mayHaveElements(o Value) bool {
	if o.Kind() == KindStringObject && o.Internal(0).Len() > 0 || o.Kind() != KindStringObject && vm.exotics[o.Kind()] != nil {
		return true
	}
	return o.Slot(slotElements).Len() > 0 || vm.shapeOf(o).flags&shapeSparse != 0
}

// rootShape returns the shared shape of objects that have no properties yet.
func (vm *VM) rootShape(k Kind, prototype Value, internal, inline int, flags shapeFlags) *shape {
	key := rootKey{0, k, uint8(internal), uint8(inline), flags}
	if prototype != Null {
		key.prototype = vm.Heap.ID(prototype)
	}
	recent := &vm.recent[(key.prototype+uint32(inline)*7+uint32(flags)*29)%uint32(len(vm.recent))]
	if *recent != nil && (*recent).family.key == key {
		return *recent
	}
	s := vm.roots[key]
	if s == nil {
		s = vm.newRoot(key, prototype)
		vm.roots[key] = s
	}
	*recent = s
	return s
}

// literalShape returns the root for an object literal with n properties.
func (vm *VM) literalShape(n int) *shape {
	if n == 0 {
		n = defaultInline
	}
	return vm.rootShape(KindObject, vm.intrinsics[ObjectPrototype], 0, min(n, maxFastProperties), 0)
}

// transition returns the shape that is s with one more property.
func (vm *VM) transition(s *shape, k Key, a Attributes) *shape {
	return vm.follow(s, transitionKey{key: k, attributes: a})
}

func (s *shape) child(edge transitionKey) *shape {
	if s.next != nil && s.next.edge == edge {
		return s.next
	}
	return s.others[edge]
}

func (vm *VM) follow(s *shape, edge transitionKey) *shape {
	if child := s.child(edge); child != nil {
		return child
	}
	child := vm.newShape(Kind(s.word), s.prototype(), s.family, s.flags|edge.flags)
	child.parent, child.edge, child.count, child.properties = s, edge, s.count, s.properties
	child.cell.Init(shapeParent, s.cell)
	child.cell.Init(shapeKey, Value(edge.key))
	child.cell.Init(shapeConstructor, s.cell.Slot(shapeConstructor))
	if edge.key != 0 {
		if len(s.properties.list) > int(s.count) {
			child.properties = &propertyList{list: slices.Clip(s.list())}
		}
		p := child.properties
		p.list = append(p.list, property{edge.key, edge.attributes})
		if p.index != nil {
			p.index[edge.key] = s.count
		}
		child.count++
		s.family.most = max(s.family.most, int(child.count))
	}
	switch {
	case s.next == nil:
		s.next = child
	case s.others == nil:
		s.others = map[transitionKey]*shape{edge: child}
	default:
		s.others[edge] = child
	}
	return child
}

func (s *shape) root() *shape {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// replay returns the shape with the properties and flags of s under another
// root, and with the attributes that change gives them.
func (vm *VM) replay(s, root *shape, change func(property) Attributes) *shape {
	for _, p := range s.list() {
		root = vm.transition(root, p.key, change(p))
	}
	if missing := s.flags &^ root.flags; missing != 0 {
		root = vm.follow(root, transitionKey{flags: missing})
	}
	return root
}

// setShape is the one place where an existing object changes its hidden class.
func (vm *VM) setShape(o Value, s *shape) {
	vm.changed(o)
	vm.Heap.Log(o)
	o.Header().Shape = s.word
}

func (vm *VM) dictionaryShape(o, prototype Value, flags shapeFlags) *shape {
	return vm.rootShape(o.Kind(), prototype, vm.shapeOf(o).family.first-objectSlots, 0, flags|shapeDictionary)
}

// addFlags gives o the shape that differs from its own by the flags.
func (vm *VM) addFlags(o Value, flags shapeFlags) {
	switch s := vm.shapeOf(o); {
	case s.flags&flags == flags:
	case s.flags&shapeDictionary != 0:
		vm.setShape(o, vm.dictionaryShape(o, s.prototype(), s.flags|flags))
	default:
		vm.setShape(o, vm.follow(s, transitionKey{flags: flags}))
	}
}

func (vm *VM) sweepShapes() {
	clear(vm.recent[:])
	for class, s := range vm.shapes {
		if s == nil {
			continue
		}
		if vm.Heap.Survives(s.cell) {
			s.forIn = nil
			continue
		}
		switch {
		case s.parent == nil:
			if vm.roots[s.family.key] == s {
				delete(vm.roots, s.family.key)
			}
		case s.parent.next == s:
			s.parent.next = nil
		default:
			delete(s.parent.others, s.edge)
		}
		vm.shapes[class] = nil
		vm.freeShapes = append(vm.freeShapes, uint32(class))
	}
}

// watchers lists the caches that rest on more than the receiver's hidden
// class: on what a prototype has or lacks, or on where a slot is. Such a
// cache is dropped by zeroing its guard, so that a hit has nothing to check.
type watchers struct {
	byObject map[uint32][]*uint32 // by ID
	young    []*uint32            // those that point into the nursery
	count    int
}

const maxWatchers = 1 << 20

// watch drops a cache when o gains, loses or reconfigures a property, or changes its prototype.
func (vm *VM) watch(o Value, guard *uint32) {
	w := &vm.watchers
	if w.byObject == nil {
		w.byObject = map[uint32][]*uint32{}
	}
	o.Header().Flags |= heap.FlagWatched
	id := vm.Heap.ID(o)
	if list := w.byObject[id]; len(list) == 0 || list[len(list)-1] != guard {
		w.byObject[id] = append(list, guard)
		w.count++
	}
}

func (vm *VM) changed(o Value) {
	if header := o.Header(); header.Flags&heap.FlagWatched != 0 {
		header.Flags &^= heap.FlagWatched
		dropCaches(vm.watchers.byObject[header.ID])
		delete(vm.watchers.byObject, header.ID)
	}
}

func dropCaches(guards []*uint32) {
	for _, guard := range guards {
		*guard = 0
	}
}

func (w *watchers) dropYoung() {
	dropCaches(w.young)
	w.young = w.young[:0]
	if w.count > maxWatchers {
		w.dropAll()
	}
}

func (w *watchers) dropAll() {
	for _, guards := range w.byObject {
		dropCaches(guards)
	}
	w.byObject, w.count = nil, 0
}
