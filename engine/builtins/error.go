package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func installErrors(vm *VM) {
	base := defineError(vm, "Error", 1, js.ErrorPrototype)
	vm.SetIntrinsic(js.ErrorConstructor, base)
	defineMethods(vm, vm.Intrinsic(js.ErrorPrototype), []method{{"toString", 0, errorToString}})
	defineMethods(vm, base, []method{{"captureStackTrace", 2, func(vm *VM, args Args) Value {
		vm.CaptureStack(requireObject(vm, args, 0), args.At(1))
		return undefined
	}}})
	vm.Define(base, vm.Key("stackTraceLimit"), js.Int(10), 0)

	for i, name := range []string{"EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"} {
		vm.SetPrototypeOf(defineError(vm, name, 1, js.EvalErrorPrototype+js.Intrinsic(i)), base)
	}
	newPrototype(vm, AggregateErrorPrototype, js.ErrorPrototype, "")
	vm.SetPrototypeOf(defineError(vm, "AggregateError", 2, AggregateErrorPrototype), base)
}

// defineError makes a constructor whose last counted parameter is the message. Before it may come the errors.
func defineError(vm *VM, name string, length int, prototype js.Intrinsic) Value {
	constructor := defineClass(vm, name, length, prototype, func(vm *VM, args Args) Value {
		prototype, message, options := prototypeFor(vm, args, prototype), args.At(length-1), args.At(length)
		if message != undefined {
			message = vm.ToString(message)
		}
		e := vm.NewError(prototype, message)
		if cause := vm.Key("cause"); options.IsObject() && vm.Has(options, cause) {
			vm.Define(e, cause, vm.Get(options, cause), js.DontEnum)
		}
		if length == 2 {
			vm.Define(e, vm.Key("errors"), arrayOf(vm, args.At(0)), js.DontEnum)
		}
		return e
	})
	vm.Define(vm.Intrinsic(prototype), vm.Names.Name, constant(vm, name), js.DontEnum)
	vm.Define(vm.Intrinsic(prototype), vm.Names.Message, vm.EmptyString(), js.DontEnum)
	return constructor
}

func errorToString(vm *VM, args Args) Value {
	read := func(k Key, fallback string) Value {
		if v := vm.Get(thisObject(vm, args), k); v != undefined {
			return vm.ToString(v)
		}
		return constant(vm, fallback)
	}
	name, message := read(vm.Names.Name, "Error"), read(vm.Names.Message, "")
	if name.Len() > 0 && message.Len() > 0 {
		name = vm.Concat(name, constant(vm, ": "))
	}
	return vm.Concat(name, message)
}
