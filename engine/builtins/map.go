package builtins

import (
	"iter"

	js "github.com/heapscope/heapscope/engine/vm"
)

// A collection is one of Map, Set, WeakMap and WeakSet. Each has its table in internal slot 0. The values of
// a set's table are undefined.
type collection struct {
	name      string
	kind      js.Kind
	prototype js.Intrinsic
	isSet     bool
	weak      bool
}

func installMap(vm *VM) {
	c := collection{name: "Map", kind: js.KindMap, prototype: MapPrototype}
	constructor := c.install(vm)
	c.installIteration(vm, constructor, js.KindMapIterator, mapIteratorPrototype)
	defineAlias(vm, vm.Intrinsic(MapPrototype), vm.Names.SymbolIterator, "entries")
	defineMethods(vm, constructor, []method{{"groupBy", 2, func(vm *VM, args Args) Value {
		return groupBy(vm, args, func(key Value) Value { return key })
	}}})
}

// NewMap returns an empty Map. VM.TableOf(m, 0) is its table.
func NewMap(vm *VM) Value {
	return vm.NewObjectOf(js.KindMap, vm.Intrinsic(MapPrototype), vm.NewTable())
}

// entries ranges over a Map or Set, whose changes it follows. The loop's body must not collect.
func entries(vm *VM, o Value) iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		vm.Use(o)
		for cursor := (js.Cursor{Cell: vm.TableOf(o, 0).Cell()}); ; {
			if key, value, ok := cursor.Next(); !ok || !yield(key, value) {
				return
			}
		}
	}
}

// install makes the constructor and the methods that all collections have.
func (c collection) install(vm *VM) Value {
	prototype, kind := newPrototype(vm, c.prototype, js.ObjectPrototype, c.name), c.kind
	constructor := defineClass(vm, c.name, 0, c.prototype, c.construct)
	defineMethods(vm, prototype, []method{
		{"has", 1, func(vm *VM, args Args) Value {
			_, ok := vm.TableOf(thisOf(vm, args, kind), 0).Get(args.At(0))
			return js.Bool(ok)
		}},
		{"delete", 1, func(vm *VM, args Args) Value {
			return js.Bool(vm.TableOf(thisOf(vm, args, kind), 0).Delete(args.At(0)))
		}},
	})
	if c.isSet {
		defineMethods(vm, prototype, []method{{"add", 1, func(vm *VM, args Args) Value { return c.add(vm, args, undefined) }}})
		return constructor
	}
	defineMethods(vm, prototype, []method{
		{"get", 1, func(vm *VM, args Args) Value {
			v, _ := vm.TableOf(thisOf(vm, args, kind), 0).Get(args.At(0))
			return v
		}},
		{"set", 2, func(vm *VM, args Args) Value { return c.add(vm, args, args.At(1)) }},
	})
	return constructor
}

func (c *collection) add(vm *VM, args Args, value Value) Value {
	o := thisOf(vm, args, c.kind)
	if c.weak && !canBeHeldWeakly(vm, args.At(0)) {
		if c.isSet {
			panic(vm.TypeError("Invalid value used in weak set"))
		}
		panic(vm.TypeError("Invalid value used as weak map key"))
	}
	vm.TableOf(o, 0).Set(args.At(0), value)
	return o
}

func (c collection) construct(vm *VM, args Args) Value {
	requireNew(vm, args)
	newTable := (*VM).NewTable
	if c.weak {
		newTable = (*VM).NewWeakTable
	}
	o := vm.NewObjectOf(c.kind, prototypeFor(vm, args, c.prototype), newTable(vm))
	switch {
	case args.At(0).IsNullish():
	case c.isSet:
		add := vm.RequireCallable(vm.Get(o, vm.Key("add")))
		vm.Iterate(args.At(0), func(v Value) bool { vm.Call(add, o, v); return true })
	default:
		set := vm.RequireCallable(vm.Get(o, vm.Names.Set))
		eachEntry(vm, args.At(0), func(key, value Value) { vm.Call(set, o, key, value) })
	}
	return o
}

// The internal slot of a collection's iterator that follows those of an array's. It has the table's cell.
const iteratorTable = js.IteratorMode + 1

// installIteration adds the methods that weak collections lack.
func (c collection) installIteration(vm *VM, constructor Value, iteratorKind js.Kind, iterators js.Intrinsic) {
	iterate := func(mode int) js.Native {
		return func(vm *VM, args Args) Value {
			o := thisOf(vm, args, c.kind)
			return vm.NewObjectOf(iteratorKind, vm.Intrinsic(iterators), o, js.Int(0), js.Int(mode), vm.TableOf(o, 0).Cell())
		}
	}
	prototype := vm.Intrinsic(c.prototype)
	defineMethods(vm, prototype, []method{
		{"clear", 0, func(vm *VM, args Args) Value {
			vm.TableOf(thisOf(vm, args, c.kind), 0).Clear()
			return undefined
		}},
		{"entries", 0, iterate(js.IterateEntries)},
		{"forEach", 1, c.forEach},
		{"values", 0, iterate(js.IterateValues)},
	})
	if c.isSet {
		defineAlias(vm, prototype, vm.Key("keys"), "values")
	} else {
		defineMethods(vm, prototype, []method{{"keys", 0, iterate(js.IterateKeys)}})
	}
	defineGetter(vm, prototype, "size", func(vm *VM, args Args) Value { return js.Int(vm.TableOf(thisOf(vm, args, c.kind), 0).Len()) })
	defineSpecies(vm, constructor)
	vm.DefineNext(newPrototype(vm, iterators, js.IteratorPrototype, c.name+" Iterator"), iteratorKind, stepCollection)
}

func (c collection) forEach(vm *VM, args Args) Value {
	cursor := js.Cursor{Cell: vm.TableOf(thisOf(vm, args, c.kind), 0).Cell()}
	vm.RequireCallable(args.At(0))
	vm.Use(args.This())
	for cell := vm.Hold(cursor.Cell); ; cursor.Cell = cell.Get() {
		key, value, ok := cursor.Next()
		if !ok {
			return undefined
		}
		if c.isSet {
			value = key
		}
		cell.Set(cursor.Cell)
		vm.Callback(args.At(0), args.At(1), value, key, args.This())
	}
}

func stepCollection(vm *VM, it Value) (Value, bool) {
	o := it.Internal(js.IteratorTarget)
	if o == undefined {
		return undefined, false
	}
	vm.Use(o)
	cursor := js.Cursor{Cell: it.Internal(iteratorTable), Position: it.Internal(js.IteratorPosition).Int()}
	key, value, ok := cursor.Next()
	if !ok {
		vm.SetInternal(it, js.IteratorTarget, undefined)
		vm.SetInternal(it, iteratorTable, undefined)
		return undefined, false
	}
	vm.SetInternal(it, iteratorTable, cursor.Cell)
	vm.SetInternal(it, js.IteratorPosition, js.Int(cursor.Position))
	if o.Kind() == js.KindSet {
		value = key
	}
	switch it.Internal(js.IteratorMode).Int() {
	case js.IterateKeys:
		return key, true
	case js.IterateEntries:
		return vm.NewArray(key, value), true
	}
	return value, true
}
