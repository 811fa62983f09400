package vm

import (
	"bytes"
	"slices"

	"github.com/heapscope/heapscope/engine/heap"
)

// This file has what the fast paths of package builtins need to know of layouts.

// NewArrayToFill returns an array of n holes, and its elements to be set before any script runs.
func (vm *VM) NewArrayToFill(n int) (Value, []Value) {
	a := vm.NewArray()
	if n > 0 {
		a.Init(slotElements, vm.Heap.NewList(heap.KindList, n, Hole))
		a.Init(objectSlots+arrayLength, Int(n))
	}
	return a, a.Slot(slotElements).Items()
}

// NewLike returns an object with the hidden class of the template, which must not be in dictionary mode. The
// values are its internal slots and then all its named properties. An array gets its length from SetElements.
func (vm *VM) NewLike(template Value, values ...Value) Value {
	o := vm.allocate(vm.shapeOf(template))
	if n := copy(o.Slots()[objectSlots:], values); n < len(values) {
		o.Init(slotProperties, vm.NewList(values[n:]))
	}
	return o
}

// SetElements gives an array from NewLike its elements.
func (vm *VM) SetElements(a Value, items []Value) {
	a.Init(slotElements, vm.NewList(items))
	a.Init(objectSlots+arrayLength, Int(len(items)))
}

// Fingerprint records the hidden class and the named properties of o, some of which must have overflowed.
func (vm *VM) Fingerprint(o Value) Value {
	s := vm.settledShape(o)
	return vm.NewRecord(s.cell, Int(int(s.word)), vm.NewList(o.Slots()[objectSlots:]), vm.NewList(o.Slot(slotProperties).Items()))
}

// Unchanged reports whether o is as it was when the fingerprint was taken.
func (vm *VM) Unchanged(o, fingerprint Value) bool {
	return int(o.Shape()) == fingerprint.Slot(1).Int() && bytes.Equal(bytesOf(o.Slots()[objectSlots:]), bytesOf(fingerprint.Slot(2).Items())) &&
		bytes.Equal(bytesOf(o.Slot(slotProperties).Items()), bytesOf(fingerprint.Slot(3).Items()))
}

// Lacks reports whether o[k] is sure to be undefined, without a script noticing that it was read.
func (vm *VM) Lacks(o Value, k Key) bool {
	for ; o != Null; o = vm.shapeOf(o).prototype() {
		if vm.claimant(o, k) != nil || vm.findOwn(o, k).cell != 0 {
			return false
		}
	}
	return true
}

// IsConfigurable reports whether o[k] is sure to be missing or configurable, without a script noticing.
func (vm *VM) IsConfigurable(o Value, k Key) bool {
	return vm.exotics[o.Kind()] == nil && vm.findOwn(o, k).attributes&DontDelete == 0 && !vm.isArrayLength(o, k)
}

// EachEnumerable reads the own enumerable properties of o but for those excluded, and those with symbols for
// keys only if asked. visit must not collect.
func (vm *VM) EachEnumerable(o Value, symbols bool, excluded []Key, visit func(Key, Value)) {
	lookUp := func(k Key) {
		if d, _ := vm.GetOwnProperty(o, k); d.Enumerable() {
			if d.IsAccessor() || vm.exotics[o.Kind()] != nil {
				d.Value = vm.Get(o, k)
			}
			visit(k, d.Value)
		}
	}
	s := vm.shapeOf(o)
	if o.Kind() != KindObject || s.flags&shapeDictionary != 0 || o.Slot(slotElements).Len() > 0 ||
		slices.ContainsFunc(s.list(), func(p property) bool { return p.key.IsSymbol() }) {
		for _, k := range vm.OwnKeys(o) {
			if (symbols || !k.IsSymbol()) && !slices.Contains(excluded, k) {
				lookUp(k)
			}
		}
		return
	}
	vm.Use(o)
	for i, p := range s.list() {
		switch {
		case slices.Contains(excluded, p.key):
		case o.Shape() != s.word || p.attributes&Accessor != 0:
			lookUp(p.key)
		case p.attributes&DontEnum == 0:
			visit(p.key, s.place(o, i).value())
		}
	}
}

// CreateElement is CreateDataPropertyOrThrow for a whole number.
func (vm *VM) CreateElement(o Value, i int, v Value) {
	switch {
	case !vm.isDense(o) || i > ArrayLength(o) || o.Header().Flags&heap.FlagPrototype != 0:
		vm.Define(o, vm.IntKey(i), v, 0)
	case i == ArrayLength(o):
		vm.Push(o, v)
	default:
		vm.SetItem(o.Slot(slotElements), i, v)
	}
}

// maxListLength is about V8's limit for the keys of an object and the like.
const maxListLength = 1 << 27

// CheckListLength throws a RangeError if Go code should not gather so many values.
func (vm *VM) CheckListLength(n int) {
	if n > maxListLength {
		panic(vm.RangeError("Invalid array length"))
	}
	vm.CheckScratch(n * heap.WordSize)
}

// CheckScratch ends the script if it was interrupted, or if a result that is being made in Go's memory could
// never fit in the heap.
func (vm *VM) CheckScratch(bytes int) {
	if vm.CheckInterrupt(); bytes > vm.Heap.Limit() {
		panic(heap.ErrLimit)
	}
}
