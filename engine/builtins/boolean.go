package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func installBoolean(vm *VM) {
	defineClass(vm, "Boolean", 1, js.BooleanPrototype, func(vm *VM, args Args) Value {
		return wrapIfNew(vm, args, js.Bool(vm.ToBoolean(args.At(0))), js.KindBooleanObject, js.BooleanPrototype)
	})
	defineMethods(vm, vm.Intrinsic(js.BooleanPrototype), []method{
		{"toString", 0, func(vm *VM, args Args) Value { return vm.ToString(thisBoolean(vm, args)) }},
		{"valueOf", 0, thisBoolean},
	})
}

func thisBoolean(vm *VM, args Args) Value {
	return thisPrimitive(vm, args, Value.IsBool, js.KindBooleanObject)
}
