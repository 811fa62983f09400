package builtins

import (
	"slices"

	js "github.com/heapscope/heapscope/engine/vm"
)

const badBufferLength = "Array buffer allocation failed"

func installArrayBuffer(vm *VM) {
	prototype := newPrototype(vm, ArrayBufferPrototype, js.ObjectPrototype, "ArrayBuffer")
	constructor := defineClass(vm, "ArrayBuffer", 1, ArrayBufferPrototype, newArrayBuffer)
	vm.SetIntrinsic(ArrayBufferConstructor, constructor)
	defineMethods(vm, constructor, []method{{"isView", 1, func(_ *VM, args Args) Value {
		return js.Bool(js.IsTypedArray(args.At(0)) || args.At(0).Is(js.KindDataView))
	}}})
	defineSpecies(vm, constructor)
	defineMethods(vm, prototype, []method{
		{"resize", 1, bufferResize},
		{"slice", 2, bufferSlice},
		{"transfer", 0, bufferTransfer(true)},
		{"transferToFixedLength", 0, bufferTransfer(false)},
	})
	getter := func(name string, read func(buffer Value) Value) {
		defineGetter(vm, prototype, name, func(vm *VM, args Args) Value { return read(thisOf(vm, args, js.KindArrayBuffer)) })
	}
	getter("byteLength", func(b Value) Value { return js.Int(len(js.BufferBytes(b))) })
	getter("detached", func(b Value) Value { return js.Bool(js.IsDetached(b)) })
	getter("resizable", func(b Value) Value { return js.Bool(isResizable(b)) })
	getter("maxByteLength", func(b Value) Value {
		if isResizable(b) && !js.IsDetached(b) {
			return b.Internal(js.BufferMaxLength)
		}
		return js.Int(len(js.BufferBytes(b)))
	})
}

func isResizable(buffer Value) bool { return buffer.Internal(js.BufferMaxLength) != undefined }

// attachedBytes returns the bytes of a buffer, or throws if it is detached.
func attachedBytes(vm *VM, buffer Value) []byte {
	if js.IsDetached(buffer) {
		panic(vm.TypeError("Cannot perform this operation on a detached ArrayBuffer"))
	}
	vm.Use(buffer)
	return js.BufferBytes(buffer)
}

func checkMaxLength(vm *VM, length int, maxLength Value) {
	if maxLength != undefined && float64(length) > maxLength.Float() {
		panic(vm.RangeError("Invalid array buffer length: %d is more than maxByteLength", length))
	}
}

func newArrayBuffer(vm *VM, args Args) Value {
	requireNew(vm, args)
	length, maxLength := toIndex(vm, args.At(0), badBufferLength), undefined
	if options := args.At(1); options.IsObject() {
		if maxLength = vm.Get(options, vm.Key("maxByteLength")); maxLength != undefined {
			maxLength = js.Int(toIndex(vm, maxLength, badBufferLength))
		}
	}
	checkMaxLength(vm, length, maxLength)
	prototype := prototypeFor(vm, args, ArrayBufferPrototype)
	if maxLength != undefined && maxLength.Float() > float64(vm.Heap.Limit()) {
		panic(vm.RangeError(badBufferLength))
	}
	return vm.NewBuffer(prototype, length, maxLength)
}

func bufferResize(vm *VM, args Args) Value {
	buffer := thisOf(vm, args, js.KindArrayBuffer)
	if !isResizable(buffer) {
		panic(incompatible(vm, args))
	}
	length := toIndex(vm, args.At(0), badBufferLength)
	data := attachedBytes(vm, buffer)
	checkMaxLength(vm, length, buffer.Internal(js.BufferMaxLength))
	kept := min(length, len(data))
	data = slices.Grow(data[:kept], length-kept)[:length]
	clear(data[kept:])
	vm.SetBufferBytes(buffer, data)
	return undefined
}

func bufferSlice(vm *VM, args Args) Value {
	buffer := thisOf(vm, args, js.KindArrayBuffer)
	start, end := relativeRange(vm, args, 0, len(attachedBytes(vm, buffer)))
	species := vm.SpeciesConstructor(buffer, vm.Intrinsic(ArrayBufferConstructor))
	result := vm.Construct(species, species, js.Int(end-start))
	if !result.Is(js.KindArrayBuffer) || result == buffer || len(attachedBytes(vm, result)) < end-start {
		panic(vm.TypeError("ArrayBuffer subclass did not return a new ArrayBuffer of the length asked for"))
	}
	data := attachedBytes(vm, buffer)
	copy(js.BufferBytes(result), data[min(start, len(data)):min(end, len(data))])
	return result
}

func bufferTransfer(keepResizable bool) js.Native {
	return func(vm *VM, args Args) Value {
		buffer, maxLength := thisOf(vm, args, js.KindArrayBuffer), undefined
		length := len(js.BufferBytes(buffer))
		if args.At(0) != undefined {
			length = toIndex(vm, args.At(0), badBufferLength)
		}
		data := attachedBytes(vm, buffer)
		if keepResizable {
			maxLength = buffer.Internal(js.BufferMaxLength)
		}
		checkMaxLength(vm, length, maxLength)
		result := vm.NewBuffer(vm.Intrinsic(ArrayBufferPrototype), length, maxLength)
		copy(js.BufferBytes(result), data)
		vm.Detach(buffer)
		return result
	}
}
