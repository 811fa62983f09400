package builtins

import (
	"slices"

	js "github.com/heapscope/heapscope/engine/vm"
)

func (l *library) installArray(vm *VM) {
	constructor := defineClass(vm, "Array", 1, js.ArrayPrototype, newArray)
	vm.SetIntrinsic(ArrayConstructor, constructor)
	defineMethods(vm, constructor, []method{
		{"isArray", 1, func(vm *VM, args Args) Value { return js.Bool(vm.IsArray(args.At(0))) }},
		{"from", 1, arrayFrom},
		{"of", 0, arrayOfArguments},
	})
	defineSpecies(vm, constructor)
	vm.SetIntrinsic(arrayConstructorAsMade, vm.Fingerprint(constructor))

	s, prototype := sequence{l, false}, vm.Intrinsic(js.ArrayPrototype)
	defineMethods(vm, prototype, s.methods())
	defineMethods(vm, prototype, []method{
		{"concat", 1, arrayConcat},
		{"copyWithin", 2, arrayCopyWithin},
		{"fill", 1, arrayFill},
		{"filter", 1, s.arrayFilter},
		{"flat", 0, arrayFlat},
		{"flatMap", 1, s.arrayFlatMap},
		{"map", 1, s.arrayMap},
		{"pop", 0, arrayPop},
		{"push", 1, arrayPush},
		{"reverse", 0, arrayReverse},
		{"shift", 0, arrayShift},
		{"slice", 2, arraySlice},
		{"sort", 1, arraySort},
		{"splice", 2, arraySplice},
		{"toReversed", 0, arrayToReversed},
		{"toSorted", 1, arrayToSorted},
		{"toSpliced", 2, arrayToSpliced},
		{"toString", 0, arrayToString},
		{"unshift", 1, arrayUnshift},
		{"with", 2, arrayWith},
	})
	unscopables := vm.NewObjectOf(js.KindObject, null)
	for _, name := range []string{
		"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex", "flat", "flatMap",
		"includes", "keys", "toReversed", "toSorted", "toSpliced", "values",
	} {
		vm.Define(unscopables, vm.Key(name), js.True, 0)
	}
	vm.Define(prototype, vm.Names.SymbolUnscopables, unscopables, js.ReadOnly|js.DontEnum)
}

// dense is VM.Dense for an array that still has the length that was read before.
func dense(vm *VM, o Value, length int) ([]Value, bool) {
	items, ok := vm.Dense(o)
	return items, ok && len(items) == length
}

func newPlainArray(vm *VM, length int) Value {
	return vm.NewArrayOfLength(vm.Intrinsic(js.ArrayPrototype), length)
}

// arrayOf returns an array of the values of an iterable.
func arrayOf(vm *VM, iterable Value) Value {
	array := vm.NewArray()
	vm.AppendIterable(array, iterable)
	return array
}

func setLength(vm *VM, o Value, length int) {
	if _, ok := dense(vm, o, length); !ok {
		vm.Set(o, vm.Names.Length, js.Int(length))
	}
}

func checkGrowth(vm *VM, length int) {
	if length > js.MaxSafeInteger {
		panic(vm.TypeError("Invalid array length"))
	}
}

// arraySpecies returns the constructor for arrays derived from o, or undefined for plain ones.
func arraySpecies(vm *VM, o Value) Value {
	if !vm.IsArray(o) {
		return undefined
	}
	c, plain := vm.Get(o, vm.Names.Constructor), vm.Intrinsic(ArrayConstructor)
	if c == plain && vm.Unchanged(c, vm.Intrinsic(arrayConstructorAsMade)) {
		return undefined
	}
	if c.IsObject() {
		if c = vm.Get(c, vm.Names.SymbolSpecies); c == null || c == plain {
			return undefined
		}
	}
	if c != undefined && !vm.IsConstructor(c) {
		panic(vm.TypeError("object.constructor[Symbol.species] is not a constructor"))
	}
	return c
}

// constructArray makes an array with c if that is a constructor, and otherwise a plain one.
func constructArray(vm *VM, c Value, length int) Value {
	if c == vm.Intrinsic(ArrayConstructor) || !vm.IsConstructor(c) {
		return newPlainArray(vm, length)
	}
	return vm.Construct(c, c, js.Int(length))
}

func newArray(vm *VM, args Args) Value {
	prototype := prototypeFor(vm, args, js.ArrayPrototype)
	if length := args.At(0); args.Len() == 1 && length.IsNumber() {
		if float64(vm.ToUint32(length)) != length.Float() {
			panic(vm.RangeError("Invalid array length"))
		}
		return vm.NewArrayOfLength(prototype, int(length.Float()))
	}
	array := vm.NewArray(args.From(0)...)
	vm.SetPrototypeOf(array, prototype)
	return array
}

func arrayOfArguments(vm *VM, args Args) Value {
	array := constructArray(vm, args.This(), args.Len())
	for i, v := range args.From(0) {
		vm.CreateElement(array, i, v)
	}
	setLength(vm, array, args.Len())
	return array
}

func arrayFrom(vm *VM, args Args) Value {
	c, source, mapped := args.This(), args.At(0), args.At(1) != undefined
	if mapped {
		vm.RequireCallable(args.At(1))
	}
	if !mapped && c == vm.Intrinsic(ArrayConstructor) && vm.IteratesPlainly(source) {
		return arrayOf(vm, source)
	}
	method := vm.GetMethod(source, vm.Names.SymbolIterator)
	if method == undefined {
		o := vm.Hold(vm.ToObject(source))
		length := vm.LengthOf(o.Get())
		array := vm.Hold(constructArray(vm, c, length))
		for i := range length {
			v := vm.GetIndex(o.Get(), i)
			if vm.CheckInterrupt(); mapped {
				v = vm.Callback(args.At(1), args.At(2), v, js.Int(i))
			}
			vm.CreateElement(array.Get(), i, v)
		}
		setLength(vm, array.Get(), length)
		return array.Get()
	}
	array, length := vm.Hold(vm.NewArray()), 0
	if vm.IsConstructor(c) {
		array.Set(vm.Construct(c, c))
	}
	consume(vm, vm.IteratorFrom(source, method), func(v Value) bool {
		if mapped {
			v = vm.Callback(args.At(1), args.At(2), v, js.Int(length))
		}
		vm.CreateElement(array.Get(), length, v)
		length++
		return true
	})
	setLength(vm, array.Get(), length)
	return array.Get()
}

func (s sequence) arrayMap(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	array := vm.Hold(constructArray(vm, arraySpecies(vm, w.object.Get()), w.length))
	for i := range w.length {
		if result, ok := w.visit(vm, i); ok {
			vm.CreateElement(array.Get(), i, result)
		}
	}
	return array.Get()
}

func (s sequence) arrayFilter(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	return w.filterInto(vm, constructArray(vm, arraySpecies(vm, w.object.Get()), 0))
}

func (w *walk) filterInto(vm *VM, target Value) Value {
	array, length := vm.Hold(target), 0
	for i := range w.length {
		if result, ok := w.visit(vm, i); ok && vm.ToBoolean(result) {
			vm.CreateElement(array.Get(), length, w.item.Get())
			length++
		}
	}
	return array.Get()
}

func (s sequence) arrayFlatMap(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	array, length := vm.Hold(constructArray(vm, arraySpecies(vm, w.object.Get()), 0)), 0
	for i := range w.length {
		if result, ok := w.visit(vm, i); ok {
			length = appendFlat(vm, array.Get(), length, result, 1)
		}
	}
	return array.Get()
}

func arrayFlat(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	depth := 1
	if args.At(0) != undefined {
		depth = vm.ToInt(args.At(0))
	}
	array := constructArray(vm, arraySpecies(vm, o), 0)
	flatten(vm, array, 0, o, length, depth)
	return array
}

// appendFlat puts v into target, or its elements if it is an array, and returns the next index.
func appendFlat(vm *VM, target Value, at int, v Value, depth int) int {
	if depth > 0 && vm.IsArray(v) {
		return flatten(vm, target, at, v, vm.LengthOf(v), depth-1)
	}
	vm.CreateElement(target, at, v)
	return at + 1
}

func flatten(vm *VM, target Value, at int, source Value, length, depth int) int {
	vm.Descend()
	for i := range length {
		if v, ok := element(vm, source, i); ok {
			at = appendFlat(vm, target, at, v, depth)
		}
	}
	vm.Ascend()
	return at
}

// copyElements defines count elements of target from those of source, and leaves holes as they are.
func copyElements(vm *VM, target Value, to int, source Value, from, count int) {
	for i := range count {
		if v, ok := element(vm, source, from+i); ok {
			vm.CreateElement(target, to+i, v)
		}
	}
}

func arrayConcat(vm *VM, args Args) Value {
	o := vm.ToObject(args.This())
	species := arraySpecies(vm, o)
	if species == undefined {
		if array, ok := concatDense(vm, o, args.From(0)); ok {
			return array
		}
	}
	array, length := constructArray(vm, species, 0), 0
	for _, v := range append([]Value{o}, args.From(0)...) {
		if !isSpreadable(vm, v) {
			checkGrowth(vm, length+1)
			vm.CreateElement(array, length, v)
			length++
			continue
		}
		count := vm.LengthOf(v)
		checkGrowth(vm, length+count)
		copyElements(vm, array, length, v, 0, count)
		length += count
	}
	setLength(vm, array, length)
	return array
}

func isSpreadable(vm *VM, v Value) bool {
	if !v.IsObject() {
		return false
	}
	if flag := vm.Get(v, vm.Names.SymbolIsConcatSpreadable); flag != undefined {
		return vm.ToBoolean(flag)
	}
	return vm.IsArray(v)
}

// concatDense is concat for dense arrays, primitives and plain objects.
func concatDense(vm *VM, first Value, rest []Value) (Value, bool) {
	operands, length := append(append(make([]Value, 0, 8), first), rest...), 0
	for _, v := range operands {
		items, isDense := vm.Dense(v)
		if v.IsObject() && (!isDense && !v.Is(js.KindObject) || !vm.Lacks(v, vm.Names.SymbolIsConcatSpreadable)) {
			return undefined, false
		}
		if length += len(items); !isDense {
			length++
		}
	}
	array, to := vm.NewArrayToFill(length)
	for i, v := range operands {
		items, isDense := vm.Dense(v)
		if !isDense {
			items = operands[i : i+1]
		}
		to = to[copy(to, items):]
	}
	return array, true
}

func arraySlice(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	start, end := relativeRange(vm, args, 0, length)
	return sliceOf(vm, o, start, end)
}

func sliceOf(vm *VM, o Value, start, end int) Value {
	species := arraySpecies(vm, o)
	if items, ok := vm.Dense(o); ok && species == undefined && end <= len(items) {
		return vm.NewArray(items[start:end]...)
	}
	array := constructArray(vm, species, end-start)
	copyElements(vm, array, 0, o, start, end-start)
	setLength(vm, array, end-start)
	return array
}

func arrayPush(vm *VM, args Args) Value {
	if items, ok := vm.Dense(args.This()); ok {
		for _, v := range args.From(0) {
			vm.Push(args.This(), v)
		}
		return js.Int(len(items) + args.Len())
	}
	o, length := thisArrayLike(vm, args)
	return js.Int(replaceRange(vm, o, length, length, 0, args.From(0)))
}

func arrayUnshift(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	return js.Int(replaceRange(vm, o, length, 0, 0, args.From(0)))
}

func arrayPop(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	return removeOne(vm, o, length, length-1)
}

func arrayShift(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	return removeOne(vm, o, length, 0)
}

func removeOne(vm *VM, o Value, length, i int) Value {
	if length == 0 {
		setLength(vm, o, 0)
		return undefined
	}
	v := vm.GetIndex(o, i)
	replaceRange(vm, o, length, i, 1, nil)
	return v
}

// spliceRange converts the first two arguments of splice.
func spliceRange(vm *VM, args Args, length int) (start, count int) {
	start = relativeIndex(vm, args.At(0), length, 0)
	if args.Len() == 1 {
		return start, length - start
	}
	return start, max(0, min(vm.ToInt(args.At(1)), length-start))
}

func arraySplice(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	start, count := spliceRange(vm, args, length)
	checkGrowth(vm, length-count+len(args.From(2)))
	removed := sliceOf(vm, o, start, start+count)
	replaceRange(vm, o, length, start, count, args.From(2))
	return removed
}

// replaceRange puts the values in the place of count elements, and returns the new length.
func replaceRange(vm *VM, o Value, length, start, count int, values []Value) int {
	newLength, from, to := length-count+len(values), start+count, start+len(values)
	checkGrowth(vm, newLength)
	if _, ok := dense(vm, o, length); ok {
		items := vm.Resize(o, max(length, newLength))
		copy(items[to:], items[from:length])
		copy(items[start:], values)
		if newLength < length {
			vm.Resize(o, newLength)
		}
		return newLength
	}
	if to < from {
		moveElements(vm, o, to, from, length-from, forwards)
	} else if to > from {
		moveElements(vm, o, to, from, length-from, backwards)
	}
	for i := length - 1; i >= newLength; i-- {
		vm.CheckInterrupt()
		vm.DeleteOrThrow(o, vm.IntKey(i))
	}
	for i, v := range values {
		vm.Set(o, vm.IntKey(start+i), v)
	}
	vm.Set(o, vm.Names.Length, js.Int(newLength))
	return newLength
}

func moveElements(vm *VM, o Value, to, from, count int, d direction) {
	for n := range count {
		i := d.index(n, count)
		v, ok := element(vm, o, from+i)
		setOrDelete(vm, o, to+i, v, ok)
	}
}

func setOrDelete(vm *VM, o Value, i int, v Value, present bool) {
	if present {
		vm.Set(o, vm.IntKey(i), v)
	} else {
		vm.DeleteOrThrow(o, vm.IntKey(i))
	}
}

func arrayCopyWithin(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	to := relativeIndex(vm, args.At(0), length, 0)
	from, end := relativeRange(vm, args, 1, length)
	count, d := min(end-from, length-to), forwards
	if from < to && to < from+count {
		d = backwards
	}
	moveElements(vm, o, to, from, count, d)
	return o
}

func arrayFill(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	start, end := relativeRange(vm, args, 1, length)
	if _, ok := dense(vm, o, length); ok {
		items, v := vm.Resize(o, length)[start:end], args.At(0)
		for i := range items {
			items[i] = v
		}
		return o
	}
	for i := start; i < end; i++ {
		vm.CheckInterrupt()
		vm.Set(o, vm.IntKey(i), args.At(0))
	}
	return o
}

func arrayReverse(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	if _, ok := dense(vm, o, length); ok {
		slices.Reverse(vm.Resize(o, length))
		return o
	}
	for low, high := 0, length-1; low < high; low, high = low+1, high-1 {
		a, hasLow := element(vm, o, low)
		if b, hasHigh := element(vm, o, high); hasLow || hasHigh {
			setOrDelete(vm, o, low, b, hasHigh)
			setOrDelete(vm, o, high, a, hasLow)
		}
	}
	return o
}

// tabulate returns an array whose elements come from a function of their index.
func tabulate(vm *VM, length int, item func(i int) Value) Value {
	array := newPlainArray(vm, length)
	for i := range length {
		vm.CheckInterrupt()
		vm.CreateElement(array, i, item(i))
	}
	return array
}

func arrayToReversed(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	return tabulate(vm, length, func(i int) Value { return vm.GetIndex(o, length-1-i) })
}

func arrayToSpliced(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	start, count := spliceRange(vm, args, length)
	values := args.From(2)
	checkGrowth(vm, length-count+len(values))
	return tabulate(vm, length-count+len(values), func(i int) Value {
		switch {
		case i < start:
			return vm.GetIndex(o, i)
		case i < start+len(values):
			return values[i-start]
		}
		return vm.GetIndex(o, i-len(values)+count)
	})
}

func arrayWith(vm *VM, args Args) Value {
	o, length := thisArrayLike(vm, args)
	at := itemIndex(vm, args.At(0), length)
	if at < 0 || at >= length {
		panic(vm.RangeError("Invalid index : %d", at))
	}
	return tabulate(vm, length, func(i int) Value {
		if i == at {
			return args.At(1)
		}
		return vm.GetIndex(o, i)
	})
}

func arrayToString(vm *VM, args Args) Value {
	o := vm.ToObject(args.This())
	if join := vm.Get(o, vm.Key("join")); join.IsCallable() {
		return vm.Call(join, o)
	}
	return objectToString(vm, args)
}
