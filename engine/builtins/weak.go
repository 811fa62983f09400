package builtins

import (
	"slices"

	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

// The internal slots of a FinalizationRegistry.
const (
	registryCallback = iota
	registryCells    // a table whose keys are the weak cells that are still registered
	// registryTokens is a weak table from each token to an array of weak references to its cells. Strong ones
	// would keep the holdings after the callback has run.
	registryTokens
)

func installWeak(vm *VM) {
	collection{name: "WeakMap", kind: js.KindWeakMap, prototype: weakMapPrototype, weak: true}.install(vm)
	collection{name: "WeakSet", kind: js.KindWeakSet, prototype: weakSetPrototype, weak: true, isSet: true}.install(vm)

	defineMethods(vm, newPrototype(vm, weakRefPrototype, js.ObjectPrototype, "WeakRef"), []method{
		{"deref", 0, func(vm *VM, args Args) Value {
			target := thisOf(vm, args, js.KindWeakRef).Internal(0).Slot(heap.WeakTarget)
			vm.KeepAlive(target)
			return target
		}},
	})
	defineClass(vm, "WeakRef", 1, weakRefPrototype, func(vm *VM, args Args) Value {
		requireNew(vm, args)
		cell := vm.NewWeakCell(requireWeakTarget(vm, args.At(0), "target"), undefined, undefined, undefined)
		vm.KeepAlive(args.At(0))
		return vm.NewObjectOf(js.KindWeakRef, prototypeFor(vm, args, weakRefPrototype), cell)
	})

	defineMethods(vm, newPrototype(vm, registryPrototype, js.ObjectPrototype, "FinalizationRegistry"), []method{
		{"register", 2, registryRegister},
		{"unregister", 1, registryUnregister},
	})
	defineClass(vm, "FinalizationRegistry", 1, registryPrototype, func(vm *VM, args Args) Value {
		requireNew(vm, args)
		callback := vm.RequireCallable(args.At(0))
		return vm.NewObjectOf(js.KindFinalizationRegistry, prototypeFor(vm, args, registryPrototype), callback, vm.NewTable(), vm.NewWeakTable())
	})
}

func canBeHeldWeakly(vm *VM, v Value) bool {
	return v.IsObject() || v.IsSymbol() && !isRegistered(vm, v)
}

func requireWeakTarget(vm *VM, v Value, role string) Value {
	if !canBeHeldWeakly(vm, v) {
		panic(vm.TypeError("Invalid %s: %s cannot be held weakly", role, vm.Describe(v)))
	}
	return v
}

func registryRegister(vm *VM, args Args) Value {
	registry, target, token := thisOf(vm, args, js.KindFinalizationRegistry), requireWeakTarget(vm, args.At(0), "target"), args.At(2)
	if target == args.At(1) {
		panic(vm.TypeError("FinalizationRegistry.prototype.register: target and holdings must not be same"))
	}
	if token != undefined {
		requireWeakTarget(vm, token, "unregisterToken")
	}
	cell := vm.NewWeakCell(target, token, args.At(1), registry)
	vm.TableOf(registry, registryCells).Set(cell, undefined)
	if token == undefined {
		return undefined
	}
	tokens := vm.TableOf(registry, registryTokens)
	cells, ok := tokens.Get(token)
	if !ok {
		cells = vm.NewArray()
		tokens.Set(token, cells)
	}
	dropFinalized(vm, cells)
	vm.Push(cells, vm.NewWeakCell(cell, undefined, undefined, undefined))
	return undefined
}

// dropFinalized shortens the list of a token that serves for many cells, if half of them are gone. It looks
// each time that the length has doubled.
func dropFinalized(vm *VM, cells Value) {
	if n := js.ArrayLength(cells); n > 1 && n&(n-1) == 0 {
		isGone := func(reference Value) bool { return reference.Slot(heap.WeakTarget) == undefined }
		if kept := slices.DeleteFunc(slices.Clone(vm.Resize(cells, n)), isGone); len(kept) <= n/2 {
			copy(vm.Resize(cells, len(kept)), kept)
		}
	}
}

func registryUnregister(vm *VM, args Args) Value {
	registry, token := thisOf(vm, args, js.KindFinalizationRegistry), requireWeakTarget(vm, args.At(0), "unregisterToken")
	tokens, removed := vm.TableOf(registry, registryTokens), false
	if cells, ok := tokens.Get(token); ok {
		for _, reference := range vm.Resize(cells, js.ArrayLength(cells)) {
			removed = vm.TableOf(registry, registryCells).Delete(reference.Slot(heap.WeakTarget)) || removed
		}
		tokens.Delete(token)
	}
	return js.Bool(removed)
}
