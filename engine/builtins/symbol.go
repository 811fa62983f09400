package builtins

import (
	"strings"

	js "github.com/heapscope/heapscope/engine/vm"
)

func installSymbol(vm *VM) {
	constructor := defineClass(vm, "Symbol", 0, js.SymbolPrototype, func(vm *VM, args Args) Value {
		if args.NewTarget() != undefined {
			panic(vm.TypeError("Symbol is not a constructor"))
		}
		if args.At(0) == undefined {
			return vm.NewSymbol(undefined)
		}
		return vm.NewSymbol(vm.ToString(args.At(0)))
	})
	vm.SetIntrinsic(symbolRegistry, vm.NewObjectOf(js.KindMap, null, vm.NewTable()))
	defineMethods(vm, constructor, []method{{"for", 1, symbolFor}, {"keyFor", 1, symbolKeyFor}})
	n := &vm.Names
	for _, k := range []Key{
		n.SymbolAsyncIterator, n.SymbolHasInstance, n.SymbolIsConcatSpreadable, n.SymbolIterator, n.SymbolMatch,
		n.SymbolMatchAll, n.SymbolReplace, n.SymbolSearch, n.SymbolSpecies, n.SymbolSplit, n.SymbolToPrimitive,
		n.SymbolToStringTag, n.SymbolUnscopables,
	} {
		name := strings.TrimPrefix(vm.GoString(js.SymbolDescription(Value(k))), "Symbol.")
		vm.Define(constructor, vm.Key(name), Value(k), js.Fixed)
	}

	prototype := vm.Intrinsic(js.SymbolPrototype)
	defineMethods(vm, prototype, []method{
		{"toString", 0, func(vm *VM, args Args) Value { return symbolText(vm, thisSymbol(vm, args)) }},
		{"valueOf", 0, thisSymbol},
	})
	defineGetter(vm, prototype, "description", func(vm *VM, args Args) Value { return js.SymbolDescription(thisSymbol(vm, args)) })
	defineToPrimitive(vm, prototype, thisSymbol)
	vm.DefineTag(prototype, "Symbol")
}

func defineToPrimitive(vm *VM, prototype Value, call js.Native) {
	vm.Define(prototype, vm.Names.SymbolToPrimitive, vm.NewFunction("[Symbol.toPrimitive]", 1, call), js.ReadOnly|js.DontEnum)
}

func thisSymbol(vm *VM, args Args) Value {
	return thisPrimitive(vm, args, Value.IsSymbol, js.KindSymbolObject)
}

func symbolText(vm *VM, symbol Value) Value {
	text := constant(vm, "Symbol(")
	if description := js.SymbolDescription(symbol); description != undefined {
		text = vm.Concat(text, description)
	}
	return vm.Concat(text, vm.Character(')'))
}

func symbolFor(vm *VM, args Args) Value {
	description, registry := vm.ToString(args.At(0)), vm.TableOf(vm.Intrinsic(symbolRegistry), 0)
	symbol, ok := registry.Get(description)
	if !ok {
		symbol = vm.NewSymbol(description)
		registry.Set(description, symbol)
	}
	return symbol
}

func isRegistered(vm *VM, symbol Value) bool {
	registered, _ := vm.TableOf(vm.Intrinsic(symbolRegistry), 0).Get(js.SymbolDescription(symbol))
	return registered == symbol
}

func symbolKeyFor(vm *VM, args Args) Value {
	switch symbol := args.At(0); {
	case !symbol.IsSymbol():
		panic(vm.TypeError("%s is not a symbol", vm.Describe(symbol)))
	case isRegistered(vm, symbol):
		return js.SymbolDescription(symbol)
	}
	return undefined
}
