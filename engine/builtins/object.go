package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func (l *library) installObject(vm *VM) {
	n := &vm.Names
	l.dataDescriptor = vm.NewLayout(n.Value, n.Writable, n.Enumerable, n.Configurable)
	l.accessorDescriptor = vm.NewLayout(n.Get, n.Set, n.Enumerable, n.Configurable)
	defineMethods(vm, defineClass(vm, "Object", 1, js.ObjectPrototype, newObject), []method{
		{"assign", 2, objectAssign},
		{"create", 2, objectCreate},
		{"defineProperties", 2, func(vm *VM, args Args) Value { return defineProperties(vm, requireObject(vm, args, 0), args.At(1)) }},
		{"defineProperty", 3, func(vm *VM, args Args) Value {
			vm.DefineOrThrow(requireObject(vm, args, 0), vm.ToKey(args.At(1)), toDescriptor(vm, args.At(2)))
			return args.At(0)
		}},
		{"entries", 1, listProperties(func(vm *VM, k Key, v Value) Value { return vm.NewArray(vm.KeyValue(k), v) })},
		{"freeze", 1, setIntegrity(js.Frozen)},
		{"fromEntries", 1, objectFromEntries},
		{"getOwnPropertyDescriptor", 2, func(vm *VM, args Args) Value {
			return l.describeOwn(vm, vm.ToObject(args.At(0)), vm.ToKey(args.At(1)))
		}},
		{"getOwnPropertyDescriptors", 1, l.objectGetOwnPropertyDescriptors},
		{"getOwnPropertyNames", 1, listOwnKeys(false)},
		{"getOwnPropertySymbols", 1, listOwnKeys(true)},
		{"getPrototypeOf", 1, func(vm *VM, args Args) Value { return vm.GetPrototypeOf(vm.ToObject(args.At(0))) }},
		{"groupBy", 2, objectGroupBy},
		{"hasOwn", 2, func(vm *VM, args Args) Value {
			return js.Bool(vm.HasOwn(vm.ToObject(args.At(0)), vm.ToKey(args.At(1))))
		}},
		{"is", 2, func(vm *VM, args Args) Value { return js.Bool(vm.SameValue(args.At(0), args.At(1))) }},
		{"isExtensible", 1, func(vm *VM, args Args) Value { return js.Bool(args.At(0).IsObject() && vm.IsExtensible(args.At(0))) }},
		{"isFrozen", 1, testIntegrity(js.Frozen)},
		{"isSealed", 1, testIntegrity(js.Sealed)},
		{"keys", 1, func(vm *VM, args Args) Value { return keyArray(vm, vm.EnumerableKeys(vm.ToObject(args.At(0)))) }},
		{"preventExtensions", 1, func(vm *VM, args Args) Value {
			if args.At(0).IsObject() && !vm.PreventExtensions(args.At(0)) {
				panic(vm.TypeError("Cannot prevent extensions"))
			}
			return args.At(0)
		}},
		{"seal", 1, setIntegrity(js.Sealed)},
		{"setPrototypeOf", 2, func(vm *VM, args Args) Value {
			vm.ToObject(args.At(0))
			setPrototype(vm, args.At(0), requirePrototype(vm, args.At(1)))
			return args.At(0)
		}},
		{"values", 1, listProperties(func(_ *VM, _ Key, v Value) Value { return v })},
	})
	prototype := vm.Intrinsic(js.ObjectPrototype)
	defineMethods(vm, prototype, []method{
		{"__defineGetter__", 2, defineLegacyAccessor(js.HasGetter)},
		{"__defineSetter__", 2, defineLegacyAccessor(js.HasSetter)},
		{"hasOwnProperty", 1, func(vm *VM, args Args) Value {
			k := vm.ToKey(args.At(0))
			return js.Bool(vm.HasOwn(vm.ToObject(args.This()), k))
		}},
		{"__lookupGetter__", 1, func(vm *VM, args Args) Value { return lookUpProperty(vm, args).Getter }},
		{"__lookupSetter__", 1, func(vm *VM, args Args) Value { return lookUpProperty(vm, args).Setter }},
		{"isPrototypeOf", 1, objectIsPrototypeOf},
		{"propertyIsEnumerable", 1, func(vm *VM, args Args) Value {
			k := vm.ToKey(args.At(0))
			d, _ := vm.GetOwnProperty(vm.ToObject(args.This()), k)
			return js.Bool(d.Enumerable())
		}},
		{"toString", 0, objectToString},
		{"valueOf", 0, func(vm *VM, args Args) Value { return vm.ToObject(args.This()) }},
		{"toLocaleString", 0, func(vm *VM, args Args) Value { return vm.Invoke(args.This(), vm.Names.ToString) }},
	})
	vm.DefineAccessor(prototype, vm.Key("__proto__"),
		func(vm *VM, args Args) Value { return vm.GetPrototypeOf(vm.ToObject(args.This())) },
		func(vm *VM, args Args) Value {
			if vm.ToObject(args.This()); args.At(0) == null || args.At(0).IsObject() {
				setPrototype(vm, args.This(), args.At(0))
			}
			return undefined
		})
}

func newObject(vm *VM, args Args) Value {
	switch target := args.NewTarget(); {
	case target != undefined && target != args.Callee():
		return vm.NewObjectOf(js.KindObject, vm.PrototypeFor(target, js.ObjectPrototype))
	case args.At(0).IsNullish():
		return vm.NewObject()
	}
	return vm.ToObject(args.At(0))
}

func requirePrototype(vm *VM, v Value) Value {
	if v != null && !v.IsObject() {
		panic(vm.TypeError("Object prototype may only be an Object or null: %s", vm.Describe(v)))
	}
	return v
}

func setPrototype(vm *VM, v, prototype Value) {
	if v.IsObject() && !vm.SetPrototypeOf(v, prototype) {
		panic(vm.TypeError("Cannot set the prototype of %s: it is not extensible, or the chain would be cyclic", vm.Describe(v)))
	}
}

func objectAssign(vm *VM, args Args) Value {
	target := vm.ToObject(args.At(0))
	for _, source := range args.From(1) {
		if !source.IsNullish() {
			vm.EachEnumerable(vm.ToObject(source), true, nil, func(k Key, v Value) { vm.Set(target, k, v) })
		}
	}
	return target
}

func listProperties(item func(*VM, Key, Value) Value) js.Native {
	return func(vm *VM, args Args) Value {
		items := make([]Value, 0, 16)
		vm.EachEnumerable(vm.ToObject(args.At(0)), false, nil, func(k Key, v Value) { items = append(items, item(vm, k, v)) })
		return vm.NewArray(items...)
	}
}

func keyArray(vm *VM, keys []Key) Value {
	array, items := vm.NewArrayToFill(len(keys))
	for i, k := range keys {
		items[i] = vm.KeyValue(k)
	}
	return array
}

func listOwnKeys(symbols bool) js.Native {
	return func(vm *VM, args Args) Value {
		var keys []Key
		for _, k := range vm.OwnKeys(vm.ToObject(args.At(0))) {
			if k.IsSymbol() == symbols {
				keys = append(keys, k)
			}
		}
		return keyArray(vm, keys)
	}
}

func objectCreate(vm *VM, args Args) Value {
	o := vm.NewObjectOf(js.KindObject, requirePrototype(vm, args.At(0)))
	if args.At(1) != undefined {
		defineProperties(vm, o, args.At(1))
	}
	return o
}

func defineProperties(vm *VM, o, descriptions Value) Value {
	var keys []Key
	var descriptors []js.Descriptor
	vm.EachEnumerable(vm.ToObject(descriptions), true, nil, func(k Key, v Value) {
		keys, descriptors = append(keys, k), append(descriptors, toDescriptor(vm, v))
	})
	for i, k := range keys {
		vm.DefineOrThrow(o, k, descriptors[i])
	}
	return o
}

// toDescriptor is ToPropertyDescriptor.
func toDescriptor(vm *VM, o Value) (d js.Descriptor) {
	if !o.IsObject() {
		panic(vm.TypeError("Property description must be an object: %s", vm.Describe(o)))
	}
	read := func(k Key, field js.Fields) Value {
		if !vm.Has(o, k) {
			return undefined
		}
		d.Has |= field
		return vm.Get(o, k)
	}
	readFlag := func(k Key, field js.Fields, ifFalse js.Attributes) {
		if !vm.ToBoolean(read(k, field)) {
			d.Attributes |= ifFalse
		}
	}
	readFunction := func(k Key, field js.Fields, role string) Value {
		f := read(k, field)
		if f != undefined && !f.IsCallable() {
			panic(vm.TypeError("%s must be a function: %s", role, vm.Describe(f)))
		}
		return f
	}
	n := &vm.Names
	readFlag(n.Enumerable, js.HasEnumerable, js.DontEnum)
	readFlag(n.Configurable, js.HasConfigurable, js.DontDelete)
	d.Value = read(n.Value, js.HasValue)
	readFlag(n.Writable, js.HasWritable, js.ReadOnly)
	d.Getter = readFunction(n.Get, js.HasGetter, "Getter")
	d.Setter = readFunction(n.Set, js.HasSetter, "Setter")
	if d.IsAccessor() && d.IsData() {
		panic(vm.TypeError("Invalid property descriptor. Cannot both specify accessors and a value or writable attribute"))
	}
	return d
}

// describeOwn returns the descriptor of an own property as an object, or undefined.
func (l *library) describeOwn(vm *VM, o Value, k Key) Value {
	vm.Use(o)
	switch d, ok := vm.GetOwnProperty(o, k); {
	case !ok:
		return undefined
	case d.IsAccessor():
		return vm.NewObjectFrom(l.accessorDescriptor, d.Getter, d.Setter, js.Bool(d.Enumerable()), js.Bool(d.Configurable()))
	default:
		return vm.NewObjectFrom(l.dataDescriptor, d.Value, js.Bool(d.Writable()), js.Bool(d.Enumerable()), js.Bool(d.Configurable()))
	}
}

func (l *library) objectGetOwnPropertyDescriptors(vm *VM, args Args) Value {
	o, result := vm.ToObject(args.At(0)), vm.NewObject()
	for _, k := range vm.OwnKeys(o) {
		if d := l.describeOwn(vm, o, k); d != undefined {
			vm.Define(result, k, d, 0)
		}
	}
	return result
}

func setIntegrity(level js.Attributes) js.Native {
	return func(vm *VM, args Args) Value {
		if o := args.At(0); o.IsObject() && !vm.SetIntegrity(o, level) {
			panic(vm.TypeError("Cannot %s %s", vm.FunctionName(args.Callee()), vm.Describe(o)))
		}
		return args.At(0)
	}
}

func testIntegrity(level js.Attributes) js.Native {
	return func(vm *VM, args Args) Value {
		o := args.At(0)
		if !o.IsObject() {
			return js.True
		}
		if vm.IsExtensible(o) {
			return js.False
		}
		for _, k := range vm.OwnKeys(o) {
			if d, _ := vm.GetOwnProperty(o, k); d.Configurable() || level == js.Frozen && d.Writable() {
				return js.False
			}
		}
		return js.True
	}
}

// eachEntry is AddEntriesFromIterable.
func eachEntry(vm *VM, iterable Value, add func(key, value Value)) {
	vm.Iterate(iterable, func(entry Value) bool {
		if !entry.IsObject() {
			panic(vm.TypeError("Iterator value %s is not an entry object", vm.Describe(entry)))
		}
		add(vm.GetIndex(entry, 0), vm.GetIndex(entry, 1))
		return true
	})
}

func objectFromEntries(vm *VM, args Args) Value {
	o := vm.NewObject()
	eachEntry(vm, args.At(0), func(key, value Value) { vm.Define(o, vm.ToKey(key), value, 0) })
	return o
}

// groupBy returns a Map from each key that the callback gives, converted, to an array of its items.
func groupBy(vm *VM, args Args, convert func(Value) Value) Value {
	callback, groups, i := vm.RequireCallable(args.At(1)), NewMap(vm), 0
	table := vm.TableOf(groups, 0)
	vm.Iterate(args.At(0), func(item Value) bool {
		key := convert(vm.Call(callback, undefined, item, js.Int(i)))
		if group, ok := table.Get(key); ok {
			vm.Push(group, item)
		} else {
			table.Set(key, vm.NewArray(item))
		}
		i++
		return true
	})
	return groups
}

func objectGroupBy(vm *VM, args Args) Value {
	groups := groupBy(vm, args, func(key Value) Value { return vm.KeyValue(vm.ToKey(key)) })
	o := vm.NewObjectOf(js.KindObject, null)
	for key, group := range entries(vm, groups) {
		vm.Define(o, vm.ToKey(key), group, 0)
	}
	return o
}

func objectIsPrototypeOf(vm *VM, args Args) Value {
	if !args.At(0).IsObject() {
		return js.False
	}
	this := vm.ToObject(args.This())
	for o := vm.GetPrototypeOf(args.At(0)); o != null; o = vm.GetPrototypeOf(o) {
		if vm.CheckInterrupt(); o == this {
			return js.True
		}
	}
	return js.False
}

func defineLegacyAccessor(half js.Fields) js.Native {
	return func(vm *VM, args Args) Value {
		o, f := vm.ToObject(args.This()), vm.RequireCallable(args.At(1))
		d := js.Descriptor{Getter: f, Has: half | js.HasEnumerable | js.HasConfigurable}
		if half == js.HasSetter {
			d.Getter, d.Setter = undefined, f
		}
		vm.DefineOrThrow(o, vm.ToKey(args.At(0)), d)
		return undefined
	}
}

func lookUpProperty(vm *VM, args Args) js.Descriptor {
	for o, k := vm.ToObject(args.This()), vm.ToKey(args.At(0)); o != null; o = vm.GetPrototypeOf(o) {
		if d, ok := vm.GetOwnProperty(o, k); ok {
			return d
		}
		vm.CheckInterrupt()
	}
	return js.Descriptor{}
}

func objectToString(vm *VM, args Args) Value {
	switch args.This() {
	case undefined:
		return constant(vm, "[object Undefined]")
	case null:
		return constant(vm, "[object Null]")
	}
	o := vm.ToObject(args.This())
	text := builtinTag(vm, o)
	if tag := vm.Get(o, vm.Names.SymbolToStringTag); tag.IsString() {
		return vm.Concat(vm.Concat(constant(vm, "[object "), tag), vm.Character(']'))
	}
	return constant(vm, text)
}

func builtinTag(vm *VM, o Value) string {
	switch o.Kind() {
	case js.KindArguments, js.KindMappedArguments:
		return "[object Arguments]"
	case js.KindError:
		return "[object Error]"
	case js.KindBooleanObject:
		return "[object Boolean]"
	case js.KindNumberObject:
		return "[object Number]"
	case js.KindStringObject:
		return "[object String]"
	case js.KindDate:
		return "[object Date]"
	case js.KindRegExp:
		return "[object RegExp]"
	}
	if o.IsCallable() {
		return "[object Function]"
	}
	if vm.IsArray(o) {
		return "[object Array]"
	}
	return "[object Object]"
}
