package vm

import "github.com/heapscope/heapscope/engine/compile"

// makeClass links a class's constructor to its parent, which is the hole if it
// has none, and returns its new prototype object.
func (vm *VM) makeClass(f, parent Value) Value {
	inherited := vm.intrinsics[ObjectPrototype]
	switch {
	case parent == Hole:
	case parent == Null:
		inherited = Null
	case !vm.IsConstructor(parent):
		panic(vm.TypeError("Class extends value %s is not a constructor or null", vm.Describe(parent)))
	default:
		if inherited = vm.Get(parent, vm.Names.Prototype); inherited != Null && !inherited.IsObject() {
			panic(vm.TypeError("Class extends value does not have valid prototype property %s", vm.Describe(inherited)))
		}
		vm.SetPrototypeOf(f, parent)
	}
	prototype := vm.NewObjectOf(KindObject, inherited)
	vm.addOwn(f, vm.Names.Prototype, prototype, Fixed, false)
	vm.addOwn(prototype, vm.Names.Constructor, f, DontEnum, false)
	return prototype
}

func (vm *VM) homeObject(f Value) Value {
	if f.Kind() == KindClass {
		return vm.peekOwn(f, vm.Names.Prototype)
	}
	return f.Internal(functionExtra)
}

// defineMember defines a property of a literal or a class, given compile's Define flags.
func (vm *VM) defineMember(o Value, k Key, v Value, flags uint8) {
	d := Descriptor{Has: HasEnumerable | HasConfigurable}
	if flags&compile.DefineHidden != 0 {
		d.Attributes = DontEnum
	}
	switch {
	case flags&compile.DefineGetter != 0:
		d.Getter, d.Has = v, d.Has|HasGetter
	case flags&compile.DefineSetter != 0:
		d.Setter, d.Has = v, d.Has|HasSetter
	default:
		vm.Define(o, k, v, d.Attributes)
		return
	}
	vm.DefineOrThrow(o, k, d)
}

// A private field is a property whose key is its private name. A private
// method is kept in its name, and an object has it if it has the class's brand.

func (vm *VM) setPrivateMethod(name, brand, f Value, flags uint8) {
	if flags != 0 {
		pair := name.Slot(symbolMethod)
		if pair == Undefined {
			pair = vm.newCell(KindAccessor, Undefined, Undefined)
		}
		vm.Heap.Store(pair, int(flags/compile.DefineSetter), f)
		f = pair
	}
	vm.Heap.Store(name, symbolMethod, f)
	vm.Heap.Store(name, symbolBrand, brand)
}

func (vm *VM) findPrivate(o, name Value) place {
	if brand := name.Slot(symbolBrand); brand != Undefined {
		name = brand
	}
	if !o.IsObject() {
		return place{}
	}
	return vm.findOwn(o, Key(name))
}

func (vm *VM) getPrivate(o, name Value) Value {
	p, method := vm.findPrivate(o, name), name.Slot(symbolMethod)
	if p.cell == 0 {
		panic(vm.TypeError("Cannot read private member %s from an object whose class did not declare it", vm.KeyString(Key(name))))
	}
	vm.Use(o)
	e := cacheEntry{o.Shape(), inObject, slotOffset(p.slot)}
	switch {
	case method.Is(KindAccessor) && method.Slot(0) == Undefined:
		panic(vm.TypeError("'%s' was defined without a getter", vm.KeyString(Key(name))))
	case method.Is(KindAccessor):
		return vm.Callback(method.Slot(0), o)
	case method != Undefined:
		p = place{cell: name, slot: symbolMethod}
		e.how, e.where = atAddress, uintptr(name)+slotOffset(symbolMethod)
	case p.cell != o:
		e.how = inOverflow
	}
	if vm.shapeOf(o).flags&shapeDictionary == 0 && !vm.options.NoCaches {
		*vm.sharedEntry(&vm.loads, o, Key(name)) = e
	}
	return p.value()
}

func (vm *VM) setPrivate(o, name, v Value) {
	switch p, method := vm.findPrivate(o, name), name.Slot(symbolMethod); {
	case p.cell == 0:
		panic(vm.TypeError("Cannot write private member %s to an object whose class did not declare it", vm.KeyString(Key(name))))
	case method == Undefined:
		vm.Heap.Store(p.cell, p.slot, v)
		vm.shareStore(vm.planStore(o, Key(name), o.Shape()), o, Key(name))
	case !method.Is(KindAccessor):
		panic(vm.TypeError("Private method '%s' is not writable", vm.KeyString(Key(name))))
	case method.Slot(1) == Undefined:
		panic(vm.TypeError("'%s' was defined without a setter", vm.KeyString(Key(name))))
	default:
		vm.Callback(method.Slot(1), o, v)
	}
}

func (vm *VM) definePrivate(o, name, v Value) {
	if vm.findOwn(o, Key(name)).cell != 0 {
		panic(vm.TypeError("Cannot initialize %s twice on the same object", vm.KeyString(Key(name))))
	}
	before, attributes := vm.settledShape(o).word, Attributes(0)
	// The fast loop reads no accessors from a dictionary, so it will not take a brand for its method.
	if name.Slot(symbolBrand) != Undefined {
		v, attributes = vm.intrinsics[throwerAccessor], Accessor
	}
	vm.addOwn(o, Key(name), v, attributes, false)
	if attributes == 0 {
		vm.shareStore(vm.planStore(o, Key(name), before), o, Key(name))
	}
}
