package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func (l *library) installReflect(vm *VM) {
	keyed := func(f func(vm *VM, args Args, o Value, k Key) Value) js.Native {
		return func(vm *VM, args Args) Value { return f(vm, args, requireObject(vm, args, 0), vm.ToKey(args.At(1))) }
	}
	defineNamespace(vm, "Reflect", []method{
		{"apply", 3, func(vm *VM, args Args) Value {
			return vm.Callback(vm.RequireCallable(args.At(0)), args.At(1), vm.ListOf(args.At(2))...)
		}},
		{"construct", 2, reflectConstruct},
		{"defineProperty", 3, keyed(func(vm *VM, args Args, o Value, k Key) Value {
			return js.Bool(vm.DefineOwnProperty(o, k, toDescriptor(vm, args.At(2))))
		})},
		{"deleteProperty", 2, keyed(func(vm *VM, _ Args, o Value, k Key) Value { return js.Bool(vm.Delete(o, k)) })},
		{"get", 2, keyed(func(vm *VM, args Args, o Value, k Key) Value { return vm.GetWithReceiver(o, k, argumentOr(args, 2, o)) })},
		{"getOwnPropertyDescriptor", 2, keyed(func(vm *VM, _ Args, o Value, k Key) Value { return l.describeOwn(vm, o, k) })},
		{"getPrototypeOf", 1, func(vm *VM, args Args) Value { return vm.GetPrototypeOf(requireObject(vm, args, 0)) }},
		{"has", 2, keyed(func(vm *VM, _ Args, o Value, k Key) Value { return js.Bool(vm.Has(o, k)) })},
		{"isExtensible", 1, func(vm *VM, args Args) Value { return js.Bool(vm.IsExtensible(requireObject(vm, args, 0))) }},
		{"ownKeys", 1, func(vm *VM, args Args) Value { return keyArray(vm, vm.OwnKeys(requireObject(vm, args, 0))) }},
		{"preventExtensions", 1, func(vm *VM, args Args) Value { return js.Bool(vm.PreventExtensions(requireObject(vm, args, 0))) }},
		{"set", 3, keyed(func(vm *VM, args Args, o Value, k Key) Value {
			return js.Bool(vm.SetWithReceiver(o, k, args.At(2), argumentOr(args, 3, o)))
		})},
		{"setPrototypeOf", 2, func(vm *VM, args Args) Value {
			return js.Bool(vm.SetPrototypeOf(requireObject(vm, args, 0), requirePrototype(vm, args.At(1))))
		}},
	})
}

// argumentOr returns argument i if it is given, even as undefined.
func argumentOr(args Args, i int, fallback Value) Value {
	if i < args.Len() {
		return args.At(i)
	}
	return fallback
}

func requireConstructor(vm *VM, v Value) Value {
	if !vm.IsConstructor(v) {
		panic(vm.TypeError("%s is not a constructor", vm.Describe(v)))
	}
	return v
}

func reflectConstruct(vm *VM, args Args) Value {
	f := requireConstructor(vm, args.At(0))
	return vm.ConstructCallback(f, requireConstructor(vm, argumentOr(args, 2, f)), vm.ListOf(args.At(1))...)
}
