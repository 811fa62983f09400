package vm

import (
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
	return int(o.Shape()) == fingerprint.Slot(1).Int() && slices.Equal(o.Slots()[objectSlots:], fingerprint.Slot(2).Items()) &&
		slices.Equal(o.Slot(slotProperties).Items(), fingerprint.Slot(3).Items())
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
