package vm

import "github.com/heapscope/heapscope/engine/heap"

const (
	arrayLength = 0 // the internal slot
	// An element further than this beyond the capacity makes the object sparse.
	maxGap = 1024
	// new Array(n) gets its room at once up to here.
	maxPreallocated = 32 << 20
)

// NewArray returns an array with a copy of the items, which may include Hole.
func (vm *VM) NewArray(items ...Value) Value {
	a := vm.allocate(vm.common.array)
	if len(items) > 0 {
		a.Init(slotElements, vm.NewList(items))
	}
	a.Init(objectSlots+arrayLength, Int(len(items)))
	return a
}

// NewArrayOfLength returns an array of n holes. It throws if n is not a valid length.
func (vm *VM) NewArrayOfLength(prototype Value, n int) Value {
	if uint(n) > MaxIndex+1 {
		panic(vm.RangeError("Invalid array length"))
	}
	a := vm.NewObjectOf(KindArray, prototype, Int(n))
	if n > 0 && n <= maxPreallocated {
		a.Init(slotElements, vm.Heap.NewList(heap.KindList, n, Hole))
	}
	return a
}

// ArrayLength returns the length of a KindArray.
func ArrayLength(a Value) int {
	if n := a.Internal(arrayLength); n.IsInt() {
		return n.Int()
	}
	return int(a.Internal(arrayLength).Double())
}

// Dense returns the elements of v in place, if v is an array that can be read,
// written, grown and shrunk with no script noticing. A Hole is a missing
// element and reads as undefined. The slice is stale once a script has run or
// the array has grown. It is a use of the array.
func (vm *VM) Dense(v Value) ([]Value, bool) {
	if !vm.isDense(v) {
		return nil, false
	}
	vm.Use(v)
	return v.Slot(slotElements).Items()[:ArrayLength(v)], true
}

func (vm *VM) isDense(v Value) bool {
	return v.Is(KindArray) && !vm.indexedPrototypes && ArrayLength(v) <= v.Slot(slotElements).Len() &&
		vm.shapeOf(v).flags&^shapeDictionary == 0
}

// Resize sets the length of an array for which Dense holds, and returns its
// elements in place, ready to be written until the next call that collects or
// runs a script. New elements are holes.
func (vm *VM) Resize(a Value, n int) []Value {
	if n > a.Slot(slotElements).Len() {
		vm.growElements(a, n)
	}
	vm.truncate(a, n)
	elements := a.Slot(slotElements)
	vm.Heap.Log(elements)
	return elements.Items()[:n]
}

// Push appends to an array that no script has made non-extensible.
func (vm *VM) Push(a, v Value) { vm.addElement(a, IndexKey(uint32(ArrayLength(a))), v, 0) }

func (vm *VM) growElements(o Value, needed int) {
	vm.reallocateElements(o, needed+needed/2+16)
}

func (vm *VM) reallocateElements(o Value, capacity int) {
	elements := vm.Heap.NewSized(heap.KindList, capacity, false)
	items := elements.Items()
	for i := copy(items, o.Slot(slotElements).Items()); i < capacity; i++ {
		items[i] = Hole
	}
	vm.Heap.Store(o, slotElements, elements)
}

// truncate sets the length of an array that is not sparse.
func (vm *VM) truncate(a Value, n int) {
	items := a.Slot(slotElements).Items()
	for i := min(ArrayLength(a), len(items)) - 1; i >= n; i-- {
		items[i] = Hole
	}
	if n < ArrayLength(a) && len(items) > 64 && n < len(items)/4 {
		vm.reallocateElements(a, 2*n)
	}
	a.Init(objectSlots+arrayLength, Int(n))
}

func (vm *VM) addElement(o Value, k Key, v Value, a Attributes) {
	i, capacity := k.Index(), o.Slot(slotElements).Len()
	if o.Header().Flags&heap.FlagPrototype != 0 {
		vm.indexedPrototypes = true
	}
	if o.Kind() == KindArray && i >= ArrayLength(o) {
		o.Init(objectSlots+arrayLength, Int(i+1))
	}
	if a != 0 || i >= capacity && (i > capacity+maxGap || vm.shapeOf(o).flags&shapeSparse != 0) {
		vm.toDictionary(o, shapeSparse)
		full := vm.dictionary(o).isFull()
		vm.changed(o)
		vm.dictionary(o).add(Value(k), keyHash(k), v, a)
		if full {
			vm.densify(o)
		}
		return
	}
	if i >= capacity {
		vm.growElements(o, i+1)
	}
	vm.SetItem(o.Slot(slotElements), i, v)
}

// densify makes a sparse object dense again if that takes no more memory.
func (vm *VM) densify(o Value) {
	s := vm.shapeOf(o)
	count, end, plain := 0, 0, s.flags == shapeDictionary|shapeSparse
	vm.eachOwn(o, func(k Key, _ Value, a Attributes) {
		if k.IsIndex() {
			count, end, plain = count+1, max(end, k.Index()+1), plain && a == 0
		}
	})
	if !plain || end > 8*count {
		return
	}
	vm.reallocateElements(o, end)
	elements, named := o.Slot(slotElements).Items(), vm.dictionary(o).Len()-count
	for _, k := range vm.OrdinaryOwnKeys(o) {
		if k.IsIndex() {
			elements[k.Index()] = vm.findOwn(o, k).value()
			vm.dictionary(o).Delete(Value(k))
		}
	}
	if named > 0 {
		vm.setShape(o, vm.dictionaryShape(o, s.prototype(), 0))
		return
	}
	o.Init(slotProperties, Undefined)
	vm.setShape(o, vm.rootShape(o.Kind(), s.prototype(), s.family.first-objectSlots, 0, 0))
}

func (vm *VM) isArrayLength(o Value, k Key) bool {
	return k == vm.Names.Length && o.Kind() == KindArray
}

func (vm *VM) lengthDescriptor(a Value) Descriptor {
	attributes := DontEnum | DontDelete
	if vm.shapeOf(a).flags&shapeFixedLength != 0 {
		attributes = Fixed
	}
	return DataDescriptor(a.Internal(arrayLength), attributes)
}

// defineLength is ArraySetLength.
func (vm *VM) defineLength(a Value, d Descriptor) bool {
	if d.Has&HasValue != 0 {
		n := vm.ToUint32(d.Value)
		if float64(n) != vm.ToNumber(d.Value) {
			panic(vm.RangeError("Invalid array length"))
		}
		d.Value = Int(int(n))
	}
	if !vm.IsCompatibleDescriptor(d, vm.lengthDescriptor(a)) {
		return false
	}
	ok := d.Has&HasValue == 0 || vm.setLength(a, int(d.Value.Float()))
	if d.Has&HasWritable != 0 && !d.Writable() {
		vm.toDictionary(a, shapeSparse)
		vm.addFlags(a, shapeFixedLength)
	}
	return ok
}

func (vm *VM) setLength(a Value, n int) bool {
	if vm.shapeOf(a).flags&shapeSparse == 0 {
		if n > a.Slot(slotElements).Len() && n <= a.Slot(slotElements).Len()+maxGap {
			vm.growElements(a, n)
		}
		vm.truncate(a, n)
		return true
	}
	if n < ArrayLength(a) {
		keys := vm.OrdinaryOwnKeys(a)
		for i := len(keys) - 1; i >= 0; i-- {
			if k := keys[i]; k.IsIndex() && k.Index() >= n && !vm.Delete(a, k) {
				a.Init(objectSlots+arrayLength, Int(k.Index()+1))
				return false
			}
		}
	}
	a.Init(objectSlots+arrayLength, Int(n))
	return true
}

// IsArray is Array.isArray, which sees through proxies.
func (vm *VM) IsArray(v Value) bool {
	for v.Is(KindProxy) {
		if v.Internal(1) == Null {
			panic(vm.TypeError("Cannot perform 'IsArray' on a proxy that has been revoked"))
		}
		v = v.Internal(0)
	}
	return v.Is(KindArray)
}

// LengthOf is LengthOfArrayLike.
func (vm *VM) LengthOf(o Value) int {
	if o.Is(KindArray) {
		return ArrayLength(o)
	}
	return vm.ToLength(vm.Get(o, vm.Names.Length))
}

// GetIndex is Get for a whole number.
func (vm *VM) GetIndex(v Value, i int) Value {
	if v.IsObject() {
		if elements := v.Slot(slotElements); uint(i) < uint(elements.Len()) && elements.Item(i) != Hole {
			vm.Use(v)
			return elements.Item(i)
		}
	}
	return vm.Get(v, vm.IntKey(i))
}

// ListOf is CreateListFromArrayLike. The result is a copy.
func (vm *VM) ListOf(v Value) []Value {
	if !v.IsObject() {
		panic(vm.TypeError("CreateListFromArrayLike called on non-object"))
	}
	n := vm.LengthOf(v)
	if n > stackSlots {
		panic(vm.stackOverflow())
	}
	list := make([]Value, n)
	for i := range list {
		list[i] = vm.GetIndex(v, i)
	}
	return list
}
