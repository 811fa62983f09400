package vm

// The internal slots of an array iterator.
const (
	IteratorTarget = iota // undefined once it is done
	IteratorPosition
	IteratorMode
)

// What an iterator yields.
const (
	IterateValues = iota
	IterateKeys
	IterateEntries
)

// Iterator is an iterator record.
type Iterator struct{ Object, Next Value }

// IteratorResult returns {value, done}.
func (vm *VM) IteratorResult(v Value, done bool) Value {
	return vm.NewObjectFrom(Layout{vm.common.result}, v, Bool(done))
}

// DefineNext gives the prototype of one kind of iterator its next method.
// Loops over such an iterator call step directly, and make no result objects.
// A step must not collect.
func (vm *VM) DefineNext(prototype Value, kind Kind, step Step) Value {
	f := vm.DefineMethod(prototype, vm.Names.Next, 0, func(vm *VM, args Args) Value {
		if !args.This().Is(kind) {
			panic(vm.TypeError("next method called on incompatible receiver %s", vm.Describe(args.This())))
		}
		v, ok := step(vm, args.This())
		return vm.IteratorResult(v, !ok)
	})
	nativeOf(f).kind, nativeOf(f).step = kind, step
	return f
}

// GetIterator starts to iterate over v.
func (vm *VM) GetIterator(v Value) Iterator {
	method := Undefined
	if !v.IsNullish() {
		method = vm.Get(v, vm.Names.SymbolIterator)
	}
	return vm.IteratorFrom(v, method)
}

// IteratorFrom is GetIteratorFromMethod.
func (vm *VM) IteratorFrom(v, method Value) Iterator {
	if !method.IsCallable() {
		panic(vm.TypeError("%s is not iterable", vm.Describe(v)))
	}
	o := vm.Call(method, v)
	if !o.IsObject() {
		panic(vm.TypeError("Result of the Symbol.iterator method is not an object"))
	}
	return Iterator{o, vm.Get(o, vm.Names.Next)}
}

// stepOf returns the Step that the iterator's next method would call, or nil.
func (it Iterator) stepOf() Step {
	if it.Next.Is(KindNative) && it.Object.Is(nativeOf(it.Next).kind) {
		return nativeOf(it.Next).step
	}
	return nil
}

// IteratorStep is IteratorStepValue.
func (vm *VM) IteratorStep(it Iterator) (Value, bool) {
	if step := it.stepOf(); step != nil {
		return step(vm, it.Object)
	}
	return vm.unpackResult(vm.Call(it.Next, it.Object))
}

func (vm *VM) unpackResult(result Value) (Value, bool) {
	if vm.ToBoolean(vm.Get(vm.requireResult(result), vm.Names.Done)) {
		return Undefined, false
	}
	return vm.Get(result, vm.Names.Value), true
}

func (vm *VM) requireResult(result Value) Value {
	if !result.IsObject() {
		panic(vm.TypeError("Iterator result %s is not an object", vm.Describe(result)))
	}
	return result
}

// CloseIterator is IteratorClose after a normal completion.
func (vm *VM) CloseIterator(o Value) {
	if f := vm.GetMethod(o, vm.Names.Return); f != Undefined {
		vm.requireResult(vm.Call(f, o))
	}
}

// CloseOnThrow runs f, and closes the iterator object o before passing on what it throws. f must not collect.
func (vm *VM) CloseOnThrow(o Value, f func()) {
	if exception, threw := vm.Try(f); threw {
		vm.Try(func() { vm.CloseIterator(o) })
		panic(vm.Throw(exception))
	}
}

// Iterate gives each value of an iterable to visit, which must not collect. It
// closes the iterator if visit throws or returns false.
func (vm *VM) Iterate(iterable Value, visit func(Value) bool) {
	it := vm.GetIterator(iterable)
	for more := true; more; {
		vm.CheckInterrupt()
		v, ok := vm.IteratorStep(it)
		if !ok {
			return
		}
		vm.CloseOnThrow(it.Object, func() { more = visit(v) })
	}
	vm.CloseIterator(it.Object)
}

// IteratesPlainly reports whether iterating over v would just read the elements of an array.
func (vm *VM) IteratesPlainly(v Value) bool {
	return v.Is(KindArray) && vm.Peek(v, vm.Names.SymbolIterator) == vm.intrinsics[ArrayValues] &&
		vm.Peek(vm.intrinsics[ArrayIteratorPrototype], vm.Names.Next) == vm.intrinsics[ArrayIteratorNext]
}

// AppendIterable pushes the values of an iterable on an array that no script has seen.
func (vm *VM) AppendIterable(array, iterable Value) {
	if items, ok := vm.Dense(iterable); ok && vm.isDense(array) && vm.IteratesPlainly(iterable) {
		n := ArrayLength(array)
		if n+len(items) > array.Slot(slotElements).Len() {
			vm.reallocateElements(array, n+n/2+len(items))
		}
		to := vm.Resize(array, n+len(items))[n:]
		for i, v := range items {
			if v == Hole {
				v = Undefined
			}
			to[i] = v
		}
		return
	}
	// With one pin for all steps, the garbage of each can be collected.
	it := vm.GetIterator(iterable)
	sp, pin := vm.sp, vm.Heap.Pin()
	for v, more := vm.step(it); more; v, more = vm.step(it) {
		vm.sp = sp
		vm.Push(array, v)
		vm.Safepoint()
	}
	vm.sp = sp
	vm.Heap.Unpin(pin)
}

// step is IteratorStep, but it collects.
func (vm *VM) step(it Iterator) (Value, bool) {
	if step := it.stepOf(); step != nil {
		return step(vm, it.Object)
	}
	if it.Next == vm.intrinsics[generatorNext] && it.Object.Kind() == KindGenerator {
		return vm.stepGenerator(it.Object)
	}
	return vm.unpackResult(vm.Callback(it.Next, it.Object))
}

// NewArrayIterator is CreateArrayIterator.
func (vm *VM) NewArrayIterator(o Value, mode int) Value {
	it := vm.allocate(vm.common.arrayIterator)
	copy(it.Slots()[objectSlots:], []Value{o, Int(0), Int(mode)})
	return it
}

func (vm *VM) initArrayIterator() {
	in := &vm.intrinsics
	in[ArrayIteratorNext] = vm.DefineNext(in[ArrayIteratorPrototype], KindArrayIterator, stepArray)
	in[ArrayValues] = vm.NewFunction("values", 0, func(vm *VM, args Args) Value {
		return vm.NewArrayIterator(vm.ToObject(args.This()), IterateValues)
	})
	vm.Define(in[ArrayPrototype], vm.Names.SymbolIterator, in[ArrayValues], DontEnum)
	vm.Define(in[ArrayPrototype], vm.Key("values"), in[ArrayValues], DontEnum)
	vm.DefineTag(in[ArrayIteratorPrototype], "Array Iterator")
	vm.DefineMethod(in[IteratorPrototype], vm.Names.SymbolIterator, 0, returnThis)
	vm.DefineMethod(in[AsyncIteratorPrototype], vm.Names.SymbolAsyncIterator, 0, returnThis)
}

func returnThis(_ *VM, args Args) Value { return args.This() }

// DefineTag gives o its Symbol.toStringTag.
func (vm *VM) DefineTag(o Value, tag string) {
	vm.Define(o, vm.Names.SymbolToStringTag, Value(vm.Key(tag)), ReadOnly|DontEnum)
}

func stepArray(vm *VM, it Value) (Value, bool) {
	o, i := it.Internal(IteratorTarget), int(it.Internal(IteratorPosition).Float())
	if o == Undefined {
		return Undefined, false
	}
	var n int
	if IsTypedArray(o) {
		n = vm.RequireViewLength(o)
	} else {
		n = vm.LengthOf(o)
	}
	if i >= n {
		vm.SetInternal(it, IteratorTarget, Undefined)
		return Undefined, false
	}
	vm.SetInternal(it, IteratorPosition, Int(i+1))
	switch it.Internal(IteratorMode).Int() {
	case IterateKeys:
		return Int(i), true
	case IterateEntries:
		return vm.NewArray(Int(i), vm.GetIndex(o, i)), true
	}
	return vm.GetIndex(o, i), true
}
