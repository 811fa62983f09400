package builtins

import (
	"math"
	"strings"

	js "github.com/heapscope/heapscope/engine/vm"
)

func installFunction(vm *VM) {
	dynamic := func(keyword string) js.Native {
		return func(vm *VM, args Args) Value { return vm.NewDynamicFunction(keyword, args) }
	}
	function := defineClass(vm, "Function", 1, js.FunctionPrototype, dynamic("function"))
	prototype := vm.Intrinsic(js.FunctionPrototype)
	defineMethods(vm, prototype, []method{{"bind", 1, functionBind}, {"toString", 0, functionToString}})

	for _, kind := range []struct {
		name, keyword string
		prototype     js.Intrinsic
	}{
		{"GeneratorFunction", "function*", js.GeneratorFunctionPrototype},
		{"AsyncFunction", "async function", js.AsyncFunctionPrototype},
		{"AsyncGeneratorFunction", "async function*", js.AsyncGeneratorFunctionPrototype},
	} {
		prototype := vm.Intrinsic(kind.prototype)
		constructor := vm.NewConstructor(kind.name, 1, prototype, dynamic(kind.keyword))
		vm.SetPrototypeOf(constructor, function)
		vm.Define(prototype, vm.Names.Constructor, constructor, js.ReadOnly|js.DontEnum)
		vm.DefineTag(prototype, kind.name)
	}
	linkGenerators(vm, js.GeneratorFunctionPrototype, js.GeneratorPrototype, "Generator")
	linkGenerators(vm, js.AsyncGeneratorFunctionPrototype, js.AsyncGeneratorPrototype, "AsyncGenerator")
}

func linkGenerators(vm *VM, functions, instances js.Intrinsic, tag string) {
	vm.Define(vm.Intrinsic(functions), vm.Names.Prototype, vm.Intrinsic(instances), js.ReadOnly|js.DontEnum)
	vm.Define(vm.Intrinsic(instances), vm.Names.Constructor, vm.Intrinsic(functions), js.ReadOnly|js.DontEnum)
	vm.DefineTag(vm.Intrinsic(instances), tag)
}

func functionBind(vm *VM, args Args) Value {
	target := args.This()
	if !target.IsCallable() {
		panic(vm.TypeError("Bind must be called on a function"))
	}
	bound, length := vm.NewBound(target, args.At(0), args.From(1)), 0.0
	if vm.HasOwn(target, vm.Names.Length) {
		if v := vm.Get(target, vm.Names.Length); v.IsNumber() {
			length = math.Max(0, vm.ToInteger(v)-float64(len(args.From(1))))
		}
	}
	vm.Define(bound, vm.Names.Length, js.Number(length), js.ReadOnly|js.DontEnum)
	name := constant(vm, "bound ")
	if v := vm.Get(target, vm.Names.Name); v.IsString() {
		name = vm.Concat(name, v)
	}
	vm.Define(bound, vm.Names.Name, name, js.ReadOnly|js.DontEnum)
	return bound
}

func functionToString(vm *VM, args Args) Value {
	f := args.This()
	if !f.IsCallable() {
		panic(incompatible(vm, args))
	}
	if text, ok := vm.SourceText(f); ok {
		return text
	}
	name := ""
	if f.Is(js.KindNative) && !strings.ContainsAny(vm.FunctionName(f), "&+`'") { // RegExp["$&"] and its kin
		name = vm.FunctionName(f)
	}
	return vm.String("function " + name + "() { [native code] }")
}
