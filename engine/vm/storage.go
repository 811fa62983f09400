package vm

import (
	"math/bits"
	"slices"

	"github.com/heapscope/heapscope/engine/heap"
)

// This file keeps an object's own properties in its slots, overflow list,
// dictionary and elements. It checks no attributes and runs no scripts.

// A place is where an own property's value is kept. Its cell is 0 if there is none.
type place struct {
	cell       Value
	slot       int
	attributes Attributes
}

func (p place) value() Value { return p.cell.Slot(p.slot) }

// NewObject returns {}.
func (vm *VM) NewObject() Value { return vm.allocate(vm.common.object) }

// NewObjectOf returns an object of any kind with the given internal slots. The prototype may be Null.
func (vm *VM) NewObjectOf(k Kind, prototype Value, internal ...Value) Value {
	inline := 0
	switch k {
	case KindObject, KindError:
		inline = defaultInline
	case KindRegExp, KindStringObject:
		inline = 1
	}
	o := vm.allocate(vm.rootShape(k, prototype, len(internal), inline, 0))
	for i, v := range internal {
		o.Init(objectSlots+i, v)
	}
	return o
}

func (vm *VM) allocate(s *shape) Value {
	o := vm.Heap.NewCell(s.word, s.family.first+s.family.inline)
	o.Init(slotElements, vm.noElements)
	return o
}

// Layout makes plain objects that all have the same keys, without looking each up.
type Layout struct{ shape *shape }

// NewLayout returns the layout for distinct keys that are not indexes. It lives as long as the VM.
func (vm *VM) NewLayout(keys ...Key) Layout {
	s := vm.literalShape(len(keys))
	for _, k := range keys {
		s = vm.transition(s, k, 0)
	}
	return Layout{vm.keepShape(s)}
}

// NewObjectFrom returns an object with a value for each key of the layout.
func (vm *VM) NewObjectFrom(l Layout, values ...Value) Value {
	o := vm.allocate(l.shape)
	copy(o.Slots()[objectSlots:], values)
	return o
}

// NewObjectSized returns an empty object with room for n properties, like a literal that has n.
func (vm *VM) NewObjectSized(n int) Value { return vm.allocate(vm.literalShape(n)) }

func (s *shape) place(o Value, i int) place {
	a := s.properties.list[i].attributes
	if f := s.family; i < f.inline {
		return place{o, f.first + i, a}
	}
	return place{o.Slot(slotProperties), 1 + i - s.family.inline, a}
}

func keyHash(k Key) uint32 {
	if k.IsIndex() {
		return mix(uint64(k ^ k>>32))
	}
	return *storedHash(Value(k))
}

// findOwn looks for an ordinary own property. An array's length is not one.
func (vm *VM) findOwn(o Value, k Key) place {
	s := vm.shapeOf(o)
	if k.IsIndex() && s.flags&shapeSparse == 0 {
		if elements := o.Slot(slotElements); k.Index() < elements.Len() && elements.Item(k.Index()) != Hole {
			return place{elements, 1 + k.Index(), 0}
		}
		return place{}
	}
	if s.flags&shapeDictionary != 0 {
		cell := o.Slot(slotProperties)
		at := cell.Item(heap.TableFields + int(keyHash(k))&(cell.Item(heap.TableBuckets).Int()-1)).Int()
		for ; at != 0; at = int(uint32(cell.Item(at + 2))) {
			if cell.Item(at) == Value(k) {
				return place{cell, 1 + at + 1, linkAttributes(cell.Item(at + 2))}
			}
		}
		return place{}
	}
	if i := s.find(k); i >= 0 {
		return s.place(o, i)
	}
	if n := &vm.Names; s.flags&shapeLazy != 0 && (k == n.Prototype || k == n.Name || k == n.Length) {
		vm.materialize(o)
		return vm.findOwn(o, k)
	}
	return place{}
}

// settledShape returns the shape of o once it has all its properties.
func (vm *VM) settledShape(o Value) *shape {
	if vm.shapeOf(o).flags&shapeLazy != 0 {
		vm.materialize(o)
	}
	return vm.shapeOf(o)
}

// addOwn adds a property that o lacks.
func (vm *VM) addOwn(o Value, k Key, v Value, a Attributes, computed bool) {
	if k.IsIndex() {
		vm.addElement(o, k, v, a)
		return
	}
	s := vm.settledShape(o)
	if s.flags&shapeDictionary == 0 {
		n, edge := int(s.count), transitionKey{key: k, attributes: a}
		next := s.child(edge)
		crowded := n >= maxFastProperties || computed && n >= s.family.inline+maxKeyedOverflow || len(s.others) >= maxTransitions
		if next == nil && !crowded {
			next = vm.follow(s, edge)
		}
		if next != nil {
			vm.makeRoom(o, n-s.family.inline)
			vm.setShape(o, next)
			p := next.place(o, n)
			vm.Heap.Store(p.cell, p.slot, v)
			return
		}
		vm.toDictionary(o, 0)
	}
	vm.changed(o)
	vm.dictionary(o).add(Value(k), keyHash(k), v, a)
}

// makeRoom makes sure that the overflow list has an item i, if i is not negative.
func (vm *VM) makeRoom(o Value, i int) {
	if old := o.Slot(slotProperties); i >= 0 && (old == Undefined || i >= old.Len()) {
		list := vm.Heap.NewList(heap.KindList, i+i/2+3, Undefined)
		if old != Undefined {
			copy(list.Items(), old.Items())
		}
		vm.Heap.Store(o, slotProperties, list)
	}
}

// overwrite sets the value of the own property at p.
func (vm *VM) overwrite(o Value, k Key, p place, v Value) {
	vm.Heap.Store(p.cell, p.slot, v)
	if k == vm.Names.Prototype && o.Kind() == KindFunction && o.Internal(functionExtra).Is(KindShape) {
		vm.SetInternal(o, functionExtra, Undefined)
	}
}

// reconfigure changes the attributes of an own property and returns its new place.
func (vm *VM) reconfigure(o Value, k Key, a Attributes) place {
	const maxReplayed = 32
	s := vm.shapeOf(o)
	switch {
	case k.IsIndex():
		vm.toDictionary(o, shapeSparse)
	case s.count > maxReplayed:
		vm.toDictionary(o, 0)
	case s.flags&shapeDictionary == 0:
		vm.setShape(o, vm.replay(s, s.root(), func(p property) Attributes {
			if p.key == k {
				return a
			}
			return p.attributes
		}))
		return vm.findOwn(o, k)
	}
	vm.changed(o)
	p := vm.findOwn(o, k)
	p.cell.Init(p.slot+1, withAttributes(p.cell.Slot(p.slot+1), a))
	p.attributes = a
	return p
}

func withAttributes(link Value, a Attributes) Value {
	return link&^(15<<linkAttributesShift) | Value(a)<<linkAttributesShift
}

func (vm *VM) removeOwn(o Value, k Key) {
	if k.IsIndex() && vm.shapeOf(o).flags&shapeSparse == 0 {
		o.Slot(slotElements).Items()[k.Index()] = Hole
		return
	}
	vm.toDictionary(o, 0)
	vm.changed(o)
	vm.dictionary(o).Delete(Value(k))
}

// toDictionary moves the named properties to a table, and with shapeSparse the elements too.
func (vm *VM) toDictionary(o Value, sparse shapeFlags) {
	s := vm.settledShape(o)
	if s.flags&shapeDictionary == 0 {
		cell := vm.newTable(heap.KindTable, max(minBuckets, 1<<bits.Len(uint(s.count/entriesPerSlot))))
		for i, p := range s.list() {
			link := linkTag | Value(keyHash(p.key)&linkHashMask)<<linkHashShift
			appendEntry(cell.Items(), Value(p.key), s.place(o, i).value(), withAttributes(link, p.attributes))
		}
		clear(o.Slots()[s.family.first:][:s.family.inline])
		vm.Heap.Store(o, slotProperties, cell)
		vm.setShape(o, vm.dictionaryShape(o, s.prototype(), s.flags))
	}
	if sparse&^s.flags != 0 {
		for i, v := range o.Slot(slotElements).Items() {
			if k := IndexKey(uint32(i)); v != Hole {
				vm.dictionary(o).add(Value(k), keyHash(k), v, 0)
			}
		}
		vm.Heap.Store(o, slotElements, vm.noElements)
		vm.addFlags(o, shapeSparse)
	}
}

// eachOwn visits the properties that are not dense elements, in the order of their creation.
func (vm *VM) eachOwn(o Value, visit func(k Key, v Value, a Attributes)) {
	s := vm.shapeOf(o)
	if s.flags&shapeDictionary == 0 {
		for i, p := range s.list() {
			visit(p.key, s.place(o, i).value(), p.attributes)
		}
		return
	}
	for e := o.Slot(slotProperties).Entries(); len(e) > 0; e = e[heap.TableStride:] {
		if e[0] != Hole {
			visit(Key(e[0]), e[1], linkAttributes(e[2]))
		}
	}
}

// OrdinaryOwnKeys returns the keys of the properties that no Exotic claims:
// indexes in rising order, then strings, then symbols.
func (vm *VM) OrdinaryOwnKeys(o Value) []Key { return vm.ordinaryKeys(o, false) }

// ordinaryKeys can leave out symbols and what is not enumerable.
func (vm *VM) ordinaryKeys(o Value, listed bool) []Key {
	s := vm.settledShape(o)
	keys := make([]Key, 0, s.count)
	for i, v := range o.Slot(slotElements).Items() {
		if v != Hole {
			keys = append(keys, IndexKey(uint32(i)))
		}
	}
	if s.flags&shapeSparse != 0 {
		vm.eachOwn(o, func(k Key, _ Value, a Attributes) {
			if k.IsIndex() && (!listed || a&DontEnum == 0) {
				keys = append(keys, k)
			}
		})
		slices.Sort(keys)
	}
	if o.Kind() == KindArray && !listed {
		keys = append(keys, vm.Names.Length)
	}
	var symbols []Key
	vm.eachOwn(o, func(k Key, _ Value, a Attributes) {
		switch {
		case k.IsIndex() || listed && a&DontEnum != 0:
		case !k.IsSymbol():
			keys = append(keys, k)
		case !listed && !k.isPrivate():
			symbols = append(symbols, k)
		}
	})
	return append(keys, symbols...)
}
