package builtins

import (
	"cmp"
	"math"
	"slices"

	js "github.com/heapscope/heapscope/engine/vm"
)

const (
	typedKinds     = int(js.KindBigUint64Array-js.KindInt8Array) + 1
	badTypedLength = "Invalid typed array length"
	badOffset      = "offset is out of bounds"
)

func elementName(kind js.Kind) string {
	return [typedKinds]string{
		"Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float16", "Float32", "Float64", "BigInt64", "BigUint64",
	}[kind-js.KindInt8Array]
}

// TypedArrayPrototype names the prototype of a kind of typed array.
func TypedArrayPrototype(kind js.Kind) js.Intrinsic {
	return firstTypedPrototype + js.Intrinsic(kind-js.KindInt8Array)
}

func typedConstructor(kind js.Kind) js.Intrinsic {
	return firstTypedConstructor + js.Intrinsic(kind-js.KindInt8Array)
}

func (l *library) installTypedArrays(vm *VM) {
	s, prototype := sequence{l, true}, vm.NewObject()
	base := vm.NewConstructor("TypedArray", 0, prototype, func(vm *VM, _ Args) Value {
		panic(vm.TypeError("Abstract class TypedArray not directly constructable"))
	})
	defineMethods(vm, base, []method{{"from", 1, typedFrom}, {"of", 0, typedOf}})
	defineSpecies(vm, base)
	defineMethods(vm, prototype, s.methods())
	defineMethods(vm, prototype, []method{
		{"copyWithin", 2, typedCopyWithin},
		{"fill", 1, typedFill},
		{"filter", 1, s.typedFilter},
		{"map", 1, s.typedMap},
		{"reverse", 0, func(vm *VM, args Args) Value { o, _ := thisTypedArray(vm, args); return reverseTyped(vm, o) }},
		{"set", 1, typedSet},
		{"slice", 2, typedSlice},
		{"sort", 1, typedSort(false)},
		{"subarray", 2, typedSubarray},
		{"toReversed", 0, func(vm *VM, args Args) Value {
			o, length := thisTypedArray(vm, args)
			return reverseTyped(vm, cloneTyped(vm, o, length))
		}},
		{"toSorted", 1, typedSort(true)},
		{"values", 0, s.iterator(js.IterateValues)},
		{"with", 2, typedWith},
	})
	defineAlias(vm, prototype, vm.Names.SymbolIterator, "values")
	vm.Define(prototype, vm.Names.ToString, vm.Peek(vm.Intrinsic(js.ArrayPrototype), vm.Names.ToString), js.DontEnum)
	defineTypedGetters(vm, prototype)

	for kind := js.KindInt8Array; kind <= js.KindBigUint64Array; kind++ {
		vm.SetIntrinsic(TypedArrayPrototype(kind), vm.NewObjectOf(js.KindObject, prototype))
		constructor := defineClass(vm, elementName(kind)+"Array", 3, TypedArrayPrototype(kind), typedConstruct(kind))
		vm.SetPrototypeOf(constructor, base)
		vm.SetIntrinsic(typedConstructor(kind), constructor)
		for _, o := range []Value{constructor, vm.Intrinsic(TypedArrayPrototype(kind))} {
			vm.Define(o, vm.Key("BYTES_PER_ELEMENT"), js.Int(js.ElementSize(kind)), js.Fixed)
		}
	}
}

func defineTypedGetters(vm *VM, prototype Value) {
	getter := func(name string, read func(o Value) Value) {
		defineGetter(vm, prototype, name, func(vm *VM, args Args) Value { return read(thisTyped(vm, args)) })
	}
	getter("buffer", func(o Value) Value { return o.Internal(js.ViewBuffer) })
	getter("byteLength", func(o Value) Value { return js.Int(js.ViewLength(o) * js.ElementSize(o.Kind())) })
	getter("byteOffset", func(o Value) Value {
		if _, ok := js.ViewBytes(o); !ok {
			return js.Int(0)
		}
		return o.Internal(js.ViewOffset)
	})
	getter("length", func(o Value) Value { return js.Int(js.ViewLength(o)) })
	vm.DefineAccessor(prototype, vm.Names.SymbolToStringTag, func(vm *VM, args Args) Value {
		if !js.IsTypedArray(args.This()) {
			return undefined
		}
		return constant(vm, elementName(args.This().Kind())+"Array")
	}, nil)
}

// thisTyped returns the receiver, which may be out of bounds.
func thisTyped(vm *VM, args Args) Value {
	if !js.IsTypedArray(args.This()) {
		panic(vm.TypeError("this is not a typed array."))
	}
	return args.This()
}

// thisTypedArray is ValidateTypedArray for the receiver.
func thisTypedArray(vm *VM, args Args) (Value, int) {
	o := thisTyped(vm, args)
	vm.Use(o)
	return o, vm.RequireViewLength(o)
}

// NewTypedArray returns a typed array of zeros, with a buffer of its own.
func NewTypedArray(vm *VM, kind js.Kind, length int) Value {
	return allocateTyped(vm, kind, vm.Intrinsic(TypedArrayPrototype(kind)), length)
}

func allocateTyped(vm *VM, kind js.Kind, prototype Value, length int) Value {
	buffer := vm.NewBuffer(vm.Intrinsic(ArrayBufferPrototype), length*js.ElementSize(kind), undefined)
	return vm.NewObjectOf(kind, prototype, buffer, js.Int(0), js.Int(length))
}

func cloneTyped(vm *VM, o Value, length int) Value {
	clone := NewTypedArray(vm, o.Kind(), length)
	copy(viewBytes(vm, clone), viewBytes(vm, o))
	return clone
}

func typedConstruct(kind js.Kind) js.Native {
	return func(vm *VM, args Args) Value {
		requireNew(vm, args)
		source := args.At(0)
		if !source.IsObject() {
			length := toIndex(vm, source, badTypedLength)
			return allocateTyped(vm, kind, prototypeFor(vm, args, TypedArrayPrototype(kind)), length)
		}
		prototype := prototypeFor(vm, args, TypedArrayPrototype(kind))
		switch {
		case source.Is(js.KindArrayBuffer):
			return newView(vm, kind, prototype, args)
		case js.IsTypedArray(source):
			o := allocateTyped(vm, kind, prototype, vm.RequireViewLength(source))
			copyTyped(vm, o, 0, source)
			return o
		}
		source = listed(vm, source)
		length := vm.LengthOf(source)
		return copyArrayLike(vm, allocateTyped(vm, kind, prototype, length), 0, source, length)
	}
}

// listed returns the values of an iterable as an array, and anything else as an object.
func listed(vm *VM, source Value) Value {
	if vm.IteratesPlainly(source) {
		return arrayOf(vm, source)
	}
	method := vm.GetMethod(source, vm.Names.SymbolIterator)
	if method == undefined {
		return vm.ToObject(source)
	}
	array, it := vm.NewArray(), vm.IteratorFrom(source, method)
	for v, ok := vm.IteratorStep(it); ok; v, ok = vm.IteratorStep(it) {
		vm.CheckInterrupt()
		vm.Push(array, v)
	}
	return array
}

// newView is InitializeTypedArrayFromArrayBuffer.
func newView(vm *VM, kind js.Kind, prototype Value, args Args) Value {
	buffer, size, offset := args.At(0), js.ElementSize(kind), toIndex(vm, args.At(1), badOffset)
	if offset%size != 0 {
		panic(vm.RangeError("start offset of %sArray should be a multiple of %d", elementName(kind), size))
	}
	count, length := undefined, 0
	if args.At(2) != undefined {
		length = toIndex(vm, args.At(2), badTypedLength)
		count = js.Int(length)
	}
	room := len(attachedBytes(vm, buffer)) - offset
	if length*size > room {
		panic(vm.RangeError("%s: %d", badTypedLength, length))
	}
	if count == undefined && !isResizable(buffer) {
		if room%size != 0 {
			panic(vm.RangeError("byte length of %sArray should be a multiple of %d", elementName(kind), size))
		}
		count = js.Int(room / size)
	}
	return vm.NewObjectOf(kind, prototype, buffer, js.Int(offset), count)
}

// setElement converts v and stores it, if the array is still long enough after that.
func setElement(vm *VM, o Value, i int, v Value) {
	bits, size := vm.ElementBits(o.Kind(), v), js.ElementSize(o.Kind())
	if data, _ := js.ViewBytes(o); i*size < len(data) {
		js.EncodeElement(o.Kind(), data[i*size:], bits)
	}
}

func copyArrayLike(vm *VM, target Value, offset int, source Value, length int) Value {
	for i := range length {
		setElement(vm, target, offset+i, vm.GetIndex(source, i))
	}
	return target
}

func requireSameContent(vm *VM, a, b Value) {
	if (a.Kind() >= js.KindBigInt64Array) != (b.Kind() >= js.KindBigInt64Array) {
		panic(vm.TypeError("Cannot mix BigInt and other types, use explicit conversions"))
	}
}

// copyTyped copies all of source, which must fit and may share the target's buffer.
func copyTyped(vm *VM, target Value, offset int, source Value) {
	requireSameContent(vm, target, source)
	if vm.Use(source); target.Kind() == source.Kind() {
		copy(viewBytes(vm, target)[offset*js.ElementSize(target.Kind()):], viewBytes(vm, source))
		return
	}
	if target.Internal(js.ViewBuffer) == source.Internal(js.ViewBuffer) {
		source = cloneTyped(vm, source, js.ViewLength(source))
	}
	copyArrayLike(vm, target, offset, source, js.ViewLength(source))
}

// constructTyped is TypedArrayCreateFromCtor. A lone argument is the least length.
func constructTyped(vm *VM, constructor Value, args ...Value) Value {
	o := vm.Construct(constructor, constructor, args...)
	if !js.IsTypedArray(o) {
		panic(vm.TypeError("%s is not a typed array", vm.Describe(o)))
	}
	if length := vm.RequireViewLength(o); len(args) == 1 && float64(length) < args[0].Float() {
		panic(vm.TypeError("Derived TypedArray constructor created an array which was too small"))
	}
	return o
}

// deriveTyped is TypedArraySpeciesCreate.
func deriveTyped(vm *VM, exemplar Value, args ...Value) Value {
	o := constructTyped(vm, vm.SpeciesConstructor(exemplar, vm.Intrinsic(typedConstructor(exemplar.Kind()))), args...)
	requireSameContent(vm, o, exemplar)
	return o
}

func typedFrom(vm *VM, args Args) Value {
	constructor, mapped := requireConstructor(vm, args.This()), args.At(1) != undefined
	if mapped {
		vm.RequireCallable(args.At(1))
	}
	source := vm.Hold(listed(vm, args.At(0)))
	length := vm.LengthOf(source.Get())
	target := vm.Hold(constructTyped(vm, constructor, js.Int(length)))
	for i := range length {
		v := vm.GetIndex(source.Get(), i)
		if mapped {
			v = vm.Callback(args.At(1), args.At(2), v, js.Int(i))
		}
		setElement(vm, target.Get(), i, v)
	}
	return target.Get()
}

func typedOf(vm *VM, args Args) Value {
	return copyArrayLike(vm, constructTyped(vm, args.This(), js.Int(args.Len())), 0, vm.NewArray(args.From(0)...), args.Len())
}

func typedCopyWithin(vm *VM, args Args) Value {
	o, length := thisTypedArray(vm, args)
	to := relativeIndex(vm, args.At(0), length, 0)
	if from, end := relativeRange(vm, args, 1, length); from < end && to < length {
		copy(elementBytes(vm, o, to, length), elementBytes(vm, o, from, end))
	}
	return o
}

// elementBytes returns the bytes of those elements from start up to end that the array still has.
func elementBytes(vm *VM, o Value, start, end int) []byte {
	data, size := viewBytes(vm, o), js.ElementSize(o.Kind())
	return data[min(start*size, len(data)):min(end*size, len(data))]
}

func typedFill(vm *VM, args Args) Value {
	o, length := thisTypedArray(vm, args)
	bits := vm.ElementBits(o.Kind(), args.At(0))
	start, end := relativeRange(vm, args, 1, length)
	if data := elementBytes(vm, o, start, end); len(data) > 0 {
		js.EncodeElement(o.Kind(), data, bits)
		for done := js.ElementSize(o.Kind()); done < len(data); done *= 2 {
			copy(data[done:], data[:done])
		}
	}
	return o
}

func (s sequence) typedFilter(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	kept := w.filterInto(vm, vm.NewArray())
	length := js.ArrayLength(kept)
	return copyArrayLike(vm, deriveTyped(vm, args.This(), js.Int(length)), 0, kept, length)
}

func (s sequence) typedMap(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	target := vm.Hold(deriveTyped(vm, args.This(), js.Int(w.length)))
	for i := range w.length {
		result, _ := w.visit(vm, i)
		setElement(vm, target.Get(), i, result)
	}
	return target.Get()
}

func reverseTyped(vm *VM, o Value) Value {
	data := viewBytes(vm, o)
	slices.Reverse(data)
	for element := range slices.Chunk(data, js.ElementSize(o.Kind())) {
		slices.Reverse(element)
	}
	return o
}

func typedSet(vm *VM, args Args) Value {
	o, source, offset := thisTyped(vm, args), args.At(0), vm.ToInt(args.At(1))
	if offset < 0 {
		panic(vm.RangeError(badOffset))
	}
	room := vm.RequireViewLength(o) - offset
	fitting := func(length int) int {
		if length > room {
			panic(vm.RangeError(badOffset))
		}
		return length
	}
	if js.IsTypedArray(source) {
		fitting(vm.RequireViewLength(source))
		copyTyped(vm, o, offset, source)
	} else {
		source = vm.ToObject(source)
		copyArrayLike(vm, o, offset, source, fitting(vm.LengthOf(source)))
	}
	return undefined
}

func typedSlice(vm *VM, args Args) Value {
	o, length := thisTypedArray(vm, args)
	start, end := relativeRange(vm, args, 0, length)
	result := deriveTyped(vm, o, js.Int(end-start))
	if start == end {
		return result
	}
	if result.Kind() == o.Kind() && result.Internal(js.ViewBuffer) != o.Internal(js.ViewBuffer) {
		copy(viewBytes(vm, result), elementBytes(vm, o, start, end))
		return result
	}
	for i := range min(end, vm.RequireViewLength(o)) - start {
		setElement(vm, result, i, vm.GetIndex(o, start+i))
	}
	return result
}

func typedSubarray(vm *VM, args Args) Value {
	o := thisTyped(vm, args)
	start, end := relativeRange(vm, args, 0, js.ViewLength(o))
	buffer, offset := o.Internal(js.ViewBuffer), js.Int(int(o.Internal(js.ViewOffset).Float())+start*js.ElementSize(o.Kind()))
	if vm.Use(o); o.Internal(js.ViewCount) == undefined && args.At(1) == undefined {
		return deriveTyped(vm, o, buffer, offset)
	}
	return deriveTyped(vm, o, buffer, offset, js.Int(end-start))
}

// typedSort is sort, or with copies toSorted.
func typedSort(copies bool) js.Native {
	return func(vm *VM, args Args) Value {
		requireComparator(vm, args.At(0))
		o, length := thisTypedArray(vm, args)
		values, target := elementsOf(vm, o, length), vm.Hold(o)
		if copies {
			target.Set(NewTypedArray(vm, o.Kind(), length))
		}
		switch {
		case args.At(0) != undefined:
			sortValues(vm, args, values)
		case o.Kind() >= js.KindBigInt64Array:
			slices.SortFunc(values, func(a, b Value) int { return vm.BigInt(a).Cmp(vm.BigInt(b)) })
		default:
			slices.SortFunc(values, func(a, b Value) int { return cmp.Compare(numericOrder(a), numericOrder(b)) })
		}
		for i, v := range values {
			setElement(vm, target.Get(), i, v)
		}
		return target.Get()
	}
}

// numericOrder maps numbers to integers that put -0 before 0, and the one NaN that a Value can be last.
func numericOrder(v Value) int64 {
	bits := int64(math.Float64bits(v.Float()))
	return bits ^ int64(uint64(bits>>63)>>1)
}

func typedWith(vm *VM, args Args) Value {
	o, length := thisTypedArray(vm, args)
	at, bits := itemIndex(vm, args.At(0), length), vm.ElementBits(o.Kind(), args.At(1))
	if at < 0 || at >= js.ViewLength(o) {
		panic(vm.RangeError("Invalid typed array index"))
	}
	result := copyArrayLike(vm, NewTypedArray(vm, o.Kind(), length), 0, o, length)
	if at < length {
		js.EncodeElement(o.Kind(), elementBytes(vm, result, at, at+1), bits)
	}
	return result
}
