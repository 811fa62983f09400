package builtins

import (
	"slices"

	js "github.com/heapscope/heapscope/engine/vm"
)

const outsideView = "Offset is outside the bounds of the DataView"

func installDataView(vm *VM) {
	prototype := newPrototype(vm, DataViewPrototype, js.ObjectPrototype, "DataView")
	defineClass(vm, "DataView", 1, DataViewPrototype, newDataView)
	defineGetter(vm, prototype, "buffer", func(vm *VM, args Args) Value {
		return thisOf(vm, args, js.KindDataView).Internal(js.ViewBuffer)
	})
	defineGetter(vm, prototype, "byteLength", func(vm *VM, args Args) Value {
		return js.Int(vm.RequireViewLength(thisOf(vm, args, js.KindDataView)))
	})
	defineGetter(vm, prototype, "byteOffset", func(vm *VM, args Args) Value {
		vm.RequireViewLength(thisOf(vm, args, js.KindDataView))
		return args.This().Internal(js.ViewOffset)
	})
	for kind := js.KindInt8Array; kind <= js.KindBigUint64Array; kind++ {
		if kind != js.KindUint8ClampedArray {
			defineMethods(vm, prototype, []method{
				{"get" + elementName(kind), 1, dataViewGetter(kind)},
				{"set" + elementName(kind), 2, dataViewSetter(kind)},
			})
		}
	}
}

func newDataView(vm *VM, args Args) Value {
	requireNew(vm, args)
	buffer := args.At(0)
	if !buffer.Is(js.KindArrayBuffer) {
		panic(vm.TypeError("First argument to DataView constructor must be an ArrayBuffer"))
	}
	offset, length := toIndex(vm, args.At(1), outsideView), 0
	checkBounds := func(size int) {
		if offset+length > size {
			panic(vm.RangeError("Invalid DataView offset or length"))
		}
	}
	size, count := len(attachedBytes(vm, buffer)), undefined
	if checkBounds(size); args.At(2) != undefined {
		length = toIndex(vm, args.At(2), outsideView)
		count = js.Int(length)
	} else if !isResizable(buffer) {
		count = js.Int(size - offset)
	}
	checkBounds(size)
	prototype := prototypeFor(vm, args, DataViewPrototype)
	checkBounds(len(attachedBytes(vm, buffer))) // reading the prototype may have run a script
	return vm.NewObjectOf(js.KindDataView, prototype, buffer, js.Int(offset), count)
}

// viewBytes returns the bytes of a view in place, or throws if it is out of bounds.
func viewBytes(vm *VM, view Value) []byte {
	data, ok := js.ViewBytes(view)
	if !ok {
		vm.RequireViewLength(view)
	}
	return data
}

func viewElement(vm *VM, view Value, offset int, kind js.Kind) []byte {
	data := viewBytes(vm, view)
	if offset+js.ElementSize(kind) > len(data) {
		panic(vm.RangeError(outsideView))
	}
	return data[offset : offset+js.ElementSize(kind)]
}

func dataViewGetter(kind js.Kind) js.Native {
	return func(vm *VM, args Args) Value {
		view := thisOf(vm, args, js.KindDataView)
		vm.Use(view)
		element := append(make([]byte, 0, 8), viewElement(vm, view, toIndex(vm, args.At(0), outsideView), kind)...)
		if !vm.ToBoolean(args.At(1)) {
			slices.Reverse(element)
		}
		return vm.DecodeElement(kind, element)
	}
}

func dataViewSetter(kind js.Kind) js.Native {
	return func(vm *VM, args Args) Value {
		view, offset, bits := thisOf(vm, args, js.KindDataView), toIndex(vm, args.At(0), outsideView), vm.ElementBits(kind, args.At(1))
		element := viewElement(vm, view, offset, kind)
		if js.EncodeElement(kind, element, bits); !vm.ToBoolean(args.At(2)) {
			slices.Reverse(element)
		}
		return undefined
	}
}
