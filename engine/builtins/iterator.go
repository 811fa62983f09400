package builtins

import (
	"math"

	js "github.com/heapscope/heapscope/engine/vm"
)

func installIterator(vm *VM) {
	prototype := vm.Intrinsic(js.IteratorPrototype)
	constructor := defineClass(vm, "Iterator", 0, js.IteratorPrototype, func(vm *VM, args Args) Value {
		if requireNew(vm, args); args.NewTarget() == args.Callee() {
			panic(vm.TypeError("Abstract class Iterator not directly constructable"))
		}
		return vm.NewObjectOf(js.KindObject, prototypeFor(vm, args, js.IteratorPrototype))
	})
	vm.SetIntrinsic(iteratorConstructor, constructor)
	defineMethods(vm, constructor, []method{{"from", 1, iteratorFrom}})
	defineOverridable(vm, vm.Names.Constructor, func(vm *VM, _ Args) Value { return vm.Intrinsic(iteratorConstructor) })
	defineOverridable(vm, vm.Names.SymbolToStringTag, func(vm *VM, _ Args) Value { return constant(vm, "Iterator") })
	defineMethods(vm, prototype, []method{
		{"drop", 1, newHelper(helpDrop)},
		{"every", 1, iteratorSearch(false, func(found bool, _ Value) Value { return js.Bool(!found) })},
		{"filter", 1, newHelper(helpFilter)},
		{"find", 1, iteratorSearch(true, func(_ bool, v Value) Value { return v })},
		{"flatMap", 1, newHelper(helpFlatMap)},
		{"forEach", 1, iteratorForEach},
		{"map", 1, newHelper(helpMap)},
		{"reduce", 1, iteratorReduce},
		{"some", 1, iteratorSearch(true, func(found bool, _ Value) Value { return js.Bool(found) })},
		{"take", 1, newHelper(helpTake)},
		{"toArray", 0, func(vm *VM, args Args) Value {
			array := vm.Hold(vm.NewArray())
			consume(vm, directIterator(vm, thisObject(vm, args)), func(v Value) bool { vm.Push(array.Get(), v); return true })
			return array.Get()
		}},
	})

	helpers := newPrototype(vm, helperPrototype, js.IteratorPrototype, "Iterator Helper")
	vm.DefineNext(helpers, js.KindIteratorHelper, stepHelper)
	defineMethods(vm, helpers, []method{{"return", 0, helperReturn}})
	defineMethods(vm, newPrototype(vm, wrapperPrototype, js.IteratorPrototype, ""), []method{
		{"next", 0, func(vm *VM, args Args) Value {
			it := iteratorAt(thisOf(vm, args, js.KindIteratorWrapper), helperSource)
			return vm.Callback(it.Next, it.Object)
		}},
		{"return", 0, func(vm *VM, args Args) Value {
			o := thisOf(vm, args, js.KindIteratorWrapper).Internal(helperSource)
			if f := vm.GetMethod(o, vm.Names.Return); f != undefined {
				return vm.Callback(f, o)
			}
			return vm.IteratorResult(undefined, true)
		}},
	})
}

// defineOverridable gives Iterator.prototype an accessor that its heirs can assign as if it were data.
func defineOverridable(vm *VM, k Key, get js.Native) {
	vm.DefineAccessor(vm.Intrinsic(js.IteratorPrototype), k, get, func(vm *VM, args Args) Value {
		switch o := thisObject(vm, args); {
		case o == vm.Intrinsic(js.IteratorPrototype):
			panic(vm.TypeError("Cannot assign to read only property '%s' of Iterator.prototype", vm.KeyString(k)))
		case vm.HasOwn(o, k):
			vm.Set(o, k, args.At(0))
		default:
			vm.Define(o, k, args.At(0), 0)
		}
		return undefined
	})
}

func directIterator(vm *VM, o Value) js.Iterator {
	return js.Iterator{Object: o, Next: vm.Get(o, vm.Names.Next)}
}

// flattenable is GetIteratorFlattenable: v may be an iterable or an iterator.
func flattenable(vm *VM, v Value, allowString bool) js.Iterator {
	if !v.IsObject() && (!allowString || !v.IsString()) {
		panic(vm.TypeError("%s is not an iterator or an iterable object", vm.Describe(v)))
	}
	if method := vm.GetMethod(v, vm.Names.SymbolIterator); method != undefined || !v.IsObject() {
		return vm.IteratorFrom(v, method)
	}
	return directIterator(vm, v)
}

func iteratorFrom(vm *VM, args Args) Value {
	it := flattenable(vm, args.At(0), true)
	if vm.OrdinaryHasInstance(vm.Intrinsic(iteratorConstructor), it.Object) {
		return it.Object
	}
	return vm.NewObjectOf(js.KindIteratorWrapper, vm.Intrinsic(wrapperPrototype), it.Object, it.Next)
}

// consume is like VM.Iterate, but it collects, and so may visit. It reports whether visit stopped it.
func consume(vm *VM, it js.Iterator, visit func(Value) bool) (stopped bool) {
	object, next := vm.Hold(it.Object), vm.Hold(it.Next)
	for !stopped {
		vm.Safepoint()
		result := vm.Callback(next.Get(), object.Get())
		if isDone(vm, result) {
			return false
		}
		v := vm.Get(result, vm.Names.Value)
		if exception, threw := vm.Try(func() { stopped = !visit(v) }); threw {
			vm.Try(func() { vm.CloseIterator(object.Get()) })
			panic(vm.Throw(exception))
		}
	}
	vm.CloseIterator(object.Get())
	return true
}

// iteratorWithCallback returns the receiver, which is closed if the first argument is not a function.
func iteratorWithCallback(vm *VM, args Args) js.Iterator {
	o := thisObject(vm, args)
	vm.CloseOnThrow(o, func() { vm.RequireCallable(args.At(0)) })
	return directIterator(vm, o)
}

func iteratorForEach(vm *VM, args Args) Value {
	i := 0
	consume(vm, iteratorWithCallback(vm, args), func(v Value) bool {
		vm.Callback(args.At(0), undefined, v, js.Int(i))
		i++
		return true
	})
	return undefined
}

// iteratorSearch makes a method that stops at the first value for which the callback's result is stopAt.
func iteratorSearch(stopAt bool, result func(found bool, v Value) Value) js.Native {
	return func(vm *VM, args Args) Value {
		i, last := -1, vm.Hold(undefined)
		found := consume(vm, iteratorWithCallback(vm, args), func(v Value) bool {
			last.Set(v)
			i++
			return vm.ToBoolean(vm.Callback(args.At(0), undefined, v, js.Int(i))) != stopAt
		})
		if !found {
			return result(false, undefined)
		}
		return result(true, last.Get())
	}
}

func iteratorReduce(vm *VM, args Args) Value {
	i, total := 0, vm.Hold(args.At(1))
	consume(vm, iteratorWithCallback(vm, args), func(v Value) bool {
		if i > 0 || args.Len() > 1 {
			v = vm.Callback(args.At(0), undefined, total.Get(), v, js.Int(i))
		}
		total.Set(v)
		i++
		return true
	})
	if i == 0 && args.Len() < 2 {
		panic(vm.TypeError("Reduce of a done iterator with no initial value"))
	}
	return total.Get()
}

// The internal slots of an iterator helper. A wrapper has the first two.
const (
	helperSource = iota // and its next method
	_
	helperInner // the iterator that flatMap is in, or undefined, and its next method
	_
	helperOperation
	helperArgument // the callback, or the limit
	helperCount    // how many values have been taken from the source
	helperState
)

// The operations of helpers.
const (
	helpMap = iota
	helpFilter
	helpFlatMap
	helpTake
	helpDrop
)

// The states of a helper.
const (
	helperIdle    = undefined
	helperRunning = js.True
	helperDone    = js.False
)

func iteratorAt(o Value, slot int) js.Iterator {
	return js.Iterator{Object: o.Internal(slot), Next: o.Internal(slot + 1)}
}

func newHelper(operation int) js.Native {
	return func(vm *VM, args Args) Value {
		o, argument := thisObject(vm, args), args.At(0)
		vm.CloseOnThrow(o, func() {
			if operation < helpTake {
				vm.RequireCallable(argument)
			} else if limit := math.Trunc(vm.ToNumber(argument)); limit >= 0 && limit <= js.MaxSafeInteger || math.IsInf(limit, 1) {
				argument = js.Number(limit)
			} else {
				panic(vm.RangeError("Invalid limit: %s", vm.Describe(js.Number(limit))))
			}
		})
		return vm.NewObjectOf(js.KindIteratorHelper, vm.Intrinsic(helperPrototype),
			o, vm.Get(o, vm.Names.Next), undefined, undefined, js.Int(operation), argument, js.Int(0), helperIdle)
	}
}

// runHelper runs f unless the helper is done. The helper is done afterwards unless f returns true.
func runHelper(vm *VM, helper Value, f func() bool) (more bool) {
	switch helper.Internal(helperState) {
	case helperRunning:
		panic(vm.TypeError("Generator is already running"))
	case helperDone:
		return false
	}
	vm.SetInternal(helper, helperState, helperRunning)
	defer func() {
		if vm.SetInternal(helper, helperState, helperIdle); !more {
			for slot := range helperCount {
				vm.SetInternal(helper, slot, undefined)
			}
			vm.SetInternal(helper, helperState, helperDone)
		}
	}()
	vm.Descend()
	defer vm.Ascend()
	return f()
}

func stepHelper(vm *VM, helper Value) (v Value, ok bool) {
	ok = runHelper(vm, helper, func() bool {
		v, ok = nextOfHelper(vm, helper)
		return ok
	})
	return v, ok
}

func nextOfHelper(vm *VM, helper Value) (Value, bool) {
	source, operation, argument := iteratorAt(helper, helperSource), helper.Internal(helperOperation).Int(), helper.Internal(helperArgument)
	for {
		vm.CheckInterrupt()
		if v, ok := nextOfInner(vm, helper); ok {
			return v, true
		}
		count := helper.Internal(helperCount)
		vm.SetInternal(helper, helperCount, js.Number(count.Float()+1))
		if operation == helpTake && count.Float() >= argument.Float() {
			vm.CloseIterator(source.Object)
			return undefined, false
		}
		if operation == helpDrop && count.Float() < argument.Float() {
			if !isDone(vm, vm.Call(source.Next, source.Object)) {
				continue
			}
			return undefined, false
		}
		v, ok := vm.IteratorStep(source)
		if !ok || operation >= helpTake {
			return v, ok
		}
		var result Value
		vm.CloseOnThrow(source.Object, func() {
			if result = vm.Call(argument, undefined, v, count); operation == helpFlatMap {
				inner := flattenable(vm, result, false)
				vm.SetInternal(helper, helperInner, inner.Object)
				vm.SetInternal(helper, helperInner+1, inner.Next)
			}
		})
		if operation == helpMap {
			return result, true
		} else if operation == helpFilter && vm.ToBoolean(result) {
			return v, true
		}
	}
}

func nextOfInner(vm *VM, helper Value) (v Value, ok bool) {
	if inner := iteratorAt(helper, helperInner); inner.Object != undefined {
		if vm.CloseOnThrow(helper.Internal(helperSource), func() { v, ok = vm.IteratorStep(inner) }); !ok {
			vm.SetInternal(helper, helperInner, undefined)
		}
	}
	return v, ok
}

// isDone is IteratorComplete, for a result that may not be an object.
func isDone(vm *VM, result Value) bool {
	if !result.IsObject() {
		panic(vm.TypeError("Iterator result %s is not an object", vm.Describe(result)))
	}
	return vm.ToBoolean(vm.Get(result, vm.Names.Done))
}

func helperReturn(vm *VM, args Args) Value {
	helper := thisOf(vm, args, js.KindIteratorHelper)
	runHelper(vm, helper, func() bool {
		source, inner := helper.Internal(helperSource), helper.Internal(helperInner)
		if helper.Internal(helperCount) == js.Int(0) {
			vm.SetInternal(helper, helperState, helperDone) // it never started, so it is not running
		}
		if inner != undefined {
			vm.CloseOnThrow(source, func() { vm.CloseIterator(inner) })
		}
		vm.CloseIterator(source)
		return false
	})
	return vm.IteratorResult(undefined, true)
}
