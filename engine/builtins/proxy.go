package builtins

import (
	"fmt"

	js "github.com/heapscope/heapscope/engine/vm"
)

// The internal slots of a proxy. The first two are null once it is revoked.
const (
	proxyTarget = iota
	proxyHandler
)

// proxies has the internal methods of a proxy, and the keys of their traps.
type proxies struct {
	getPrototypeOfKey, setPrototypeOfKey, isExtensibleKey, preventExtensionsKey, getOwnPropertyDescriptorKey Key
	definePropertyKey, hasKey, deletePropertyKey, getKey, setKey, ownKeysKey, applyKey, constructKey         Key
}

func installProxy(vm *VM) {
	p := &proxies{
		getPrototypeOfKey: vm.Key("getPrototypeOf"), setPrototypeOfKey: vm.Key("setPrototypeOf"), isExtensibleKey: vm.Key("isExtensible"),
		preventExtensionsKey: vm.Key("preventExtensions"), getOwnPropertyDescriptorKey: vm.Key("getOwnPropertyDescriptor"), definePropertyKey: vm.Key("defineProperty"),
		hasKey: vm.Key("has"), deletePropertyKey: vm.Key("deleteProperty"), getKey: vm.Key("get"),
		setKey: vm.Key("set"), ownKeysKey: vm.Key("ownKeys"), applyKey: vm.Key("apply"),
		constructKey: vm.Key("construct"),
	}
	constructor := vm.NewConstructor("Proxy", 2, undefined, func(vm *VM, args Args) Value {
		requireNew(vm, args)
		return newProxy(vm, args)
	})
	defineMethods(vm, defineGlobal(vm, "Proxy", constructor), []method{{"revocable", 2, proxyRevocable}})
	exotic := &js.Exotic{
		GetOwnProperty: p.getOwnProperty, DefineOwnProperty: p.defineProperty, Delete: p.delete,
		Has: p.has, Get: p.get, Set: p.set, OwnKeys: p.ownKeys,
		GetPrototypeOf: p.getPrototypeOf, SetPrototypeOf: p.setPrototypeOf,
		IsExtensible: p.isExtensible, PreventExtensions: p.preventExtensions,
		Call: p.apply, Construct: p.construct,
	}
	vm.SetExotic(js.KindProxy, exotic)
	vm.SetExotic(js.KindCallableProxy, exotic)
}

func newProxy(vm *VM, args Args) Value {
	target, handler := args.At(0), args.At(1)
	switch {
	case !target.IsObject() || !handler.IsObject():
		panic(vm.TypeError("Cannot create proxy with a non-object as target or handler"))
	case target.IsCallable():
		return vm.NewObjectOf(js.KindCallableProxy, null, target, handler, js.Bool(vm.IsConstructor(target)))
	}
	return vm.NewObjectOf(js.KindProxy, null, target, handler)
}

func proxyRevocable(vm *VM, args Args) Value {
	proxy, o := newProxy(vm, args), vm.NewObjectSized(2)
	vm.Define(o, vm.Key("proxy"), proxy, 0)
	vm.Define(o, vm.Key("revoke"), vm.NewFunction("", 0, func(vm *VM, args Args) Value {
		if proxy := args.Captured(0); proxy != null {
			vm.SetCaptured(args.Callee(), 0, null)
			vm.SetInternal(proxy, proxyTarget, null)
			vm.SetInternal(proxy, proxyHandler, null)
		}
		return undefined
	}, proxy), 0)
	return o
}

// A trap is one operation on a proxy. Its function is undefined if the handler has none.
type trap struct {
	vm                        *VM
	name                      Key
	function, handler, target Value
}

// findTrap descends a level, as proxies can be stacked without end. The caller defers vm.Ascend.
func findTrap(vm *VM, proxy Value, name Key) trap {
	vm.Descend()
	vm.Use(proxy)
	t := trap{vm, name, undefined, proxy.Internal(proxyHandler), proxy.Internal(proxyTarget)}
	if t.handler == null {
		panic(vm.TypeError("Cannot perform '%s' on a proxy that has been revoked", vm.KeyString(name)))
	}
	t.function = vm.GetMethod(t.handler, name)
	return t
}

func (t *trap) call(args ...Value) Value { return t.vm.Call(t.function, t.handler, args...) }

func (t *trap) ask(args ...Value) bool { return t.vm.ToBoolean(t.call(args...)) }

// require throws if the trap's result breaks an invariant.
func (t *trap) require(holds bool, problem string) {
	if !holds {
		panic(t.vm.TypeError("'%s' on proxy: %s", t.vm.KeyString(t.name), problem))
	}
}

// requireFor is require for a problem whose format has a place for the key.
func (t *trap) requireFor(k Key, holds bool, problem string) {
	if !holds {
		t.require(false, fmt.Sprintf(problem, t.vm.KeyString(k)))
	}
}

// mayLack checks that the proxy may say that it has no such property.
func (t *trap) mayLack(k Key) {
	if d, ok := t.vm.GetOwnProperty(t.target, k); ok {
		t.requireFor(k, d.Configurable(), "trap denied property '%s', which is non-configurable in the proxy target")
		t.requireFor(k, t.vm.IsExtensible(t.target), "trap denied property '%s', which exists in the non-extensible proxy target")
	}
}

// mayHave checks that the proxy may say that it has the property d, where its target has current or none.
func (t *trap) mayHave(k Key, d, current js.Descriptor, exists, extensible bool) {
	t.requireFor(k, exists && t.vm.IsCompatibleDescriptor(d, current) || !exists && extensible,
		"trap reported a property '%s' that is incompatible with the proxy target")
	if d.Has&js.HasConfigurable != 0 && !d.Configurable() {
		t.requireFor(k, exists && !current.Configurable(),
			"trap reported non-configurability for property '%s', which is missing or configurable in the proxy target")
	}
	if exists && !current.Configurable() && current.Writable() && d.Has&js.HasWritable != 0 {
		t.requireFor(k, d.Writable(), "trap reported property '%s' as non-writable, which is writable in the proxy target")
	}
}

func (p *proxies) getPrototypeOf(vm *VM, proxy Value) Value {
	t := findTrap(vm, proxy, p.getPrototypeOfKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.GetPrototypeOf(t.target)
	}
	prototype := t.call(t.target)
	t.require(prototype == null || prototype.IsObject(), "trap returned neither object nor null")
	t.require(vm.IsExtensible(t.target) || prototype == vm.GetPrototypeOf(t.target),
		"proxy target is non-extensible but the trap did not return its actual prototype")
	return prototype
}

func (p *proxies) setPrototypeOf(vm *VM, proxy, prototype Value) bool {
	t := findTrap(vm, proxy, p.setPrototypeOfKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.SetPrototypeOf(t.target, prototype)
	}
	done := t.ask(t.target, prototype)
	t.require(!done || vm.IsExtensible(t.target) || prototype == vm.GetPrototypeOf(t.target),
		"trap returned truish for setting a new prototype on the non-extensible proxy target")
	return done
}

func (p *proxies) isExtensible(vm *VM, proxy Value) bool {
	t := findTrap(vm, proxy, p.isExtensibleKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.IsExtensible(t.target)
	}
	extensible := t.ask(t.target)
	t.require(extensible == vm.IsExtensible(t.target), "trap result does not reflect extensibility of proxy target")
	return extensible
}

func (p *proxies) preventExtensions(vm *VM, proxy Value) bool {
	t := findTrap(vm, proxy, p.preventExtensionsKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.PreventExtensions(t.target)
	}
	done := t.ask(t.target)
	t.require(!done || !vm.IsExtensible(t.target), "trap returned truish but the proxy target is extensible")
	return done
}

func (p *proxies) getOwnProperty(vm *VM, proxy Value, k Key) (js.Descriptor, bool) {
	t := findTrap(vm, proxy, p.getOwnPropertyDescriptorKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.GetOwnProperty(t.target, k)
	}
	result := t.call(t.target, vm.KeyValue(k))
	if result == undefined {
		t.mayLack(k)
		return js.Descriptor{}, false
	}
	t.requireFor(k, result.IsObject(), "trap returned neither object nor undefined for property '%s'")
	current, exists := vm.GetOwnProperty(t.target, k)
	extensible, d := vm.IsExtensible(t.target), toDescriptor(vm, result)
	if d.IsAccessor() {
		d = js.AccessorDescriptor(d.Getter, d.Setter, d.Attributes&^js.ReadOnly)
	} else {
		d = js.DataDescriptor(d.Value, d.Attributes)
	}
	t.mayHave(k, d, current, exists, extensible)
	return d, true
}

func (p *proxies) defineProperty(vm *VM, proxy Value, k Key, d js.Descriptor) bool {
	t := findTrap(vm, proxy, p.definePropertyKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.DefineOwnProperty(t.target, k, d)
	}
	if !t.ask(t.target, vm.KeyValue(k), fromPartialDescriptor(vm, d)) {
		return false
	}
	current, exists := vm.GetOwnProperty(t.target, k)
	t.mayHave(k, d, current, exists, vm.IsExtensible(t.target))
	return true
}

func fromPartialDescriptor(vm *VM, d js.Descriptor) Value {
	o, n := vm.NewObject(), &vm.Names
	for _, field := range [...]struct {
		has   js.Fields
		key   Key
		value Value
	}{
		{js.HasValue, n.Value, d.Value}, {js.HasWritable, n.Writable, js.Bool(d.Writable())},
		{js.HasGetter, n.Get, d.Getter}, {js.HasSetter, n.Set, d.Setter},
		{js.HasEnumerable, n.Enumerable, js.Bool(d.Enumerable())}, {js.HasConfigurable, n.Configurable, js.Bool(d.Configurable())},
	} {
		if d.Has&field.has != 0 {
			vm.Define(o, field.key, field.value, 0)
		}
	}
	return o
}

func (p *proxies) has(vm *VM, proxy Value, k Key) bool {
	t := findTrap(vm, proxy, p.hasKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.Has(t.target, k)
	}
	has := t.ask(t.target, vm.KeyValue(k))
	if !has {
		t.mayLack(k)
	}
	return has
}

func (p *proxies) delete(vm *VM, proxy Value, k Key) bool {
	t := findTrap(vm, proxy, p.deletePropertyKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.Delete(t.target, k)
	}
	done := t.ask(t.target, vm.KeyValue(k))
	if done {
		t.mayLack(k)
	}
	return done
}

func (p *proxies) get(vm *VM, proxy Value, k Key, receiver Value) Value {
	t := findTrap(vm, proxy, p.getKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.GetWithReceiver(t.target, k, receiver)
	}
	v := t.call(t.target, vm.KeyValue(k), receiver)
	if vm.IsConfigurable(t.target, k) {
		return v
	}
	if d, ok := vm.GetOwnProperty(t.target, k); ok && !d.Configurable() && !d.Writable() && d.Getter == undefined {
		t.requireFor(k, vm.SameValue(v, d.Value),
			"property '%s' is read-only and non-configurable on the proxy target but the proxy did not return its actual value")
	}
	return v
}

func (p *proxies) set(vm *VM, proxy Value, k Key, v, receiver Value) bool {
	t := findTrap(vm, proxy, p.setKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.SetWithReceiver(t.target, k, v, receiver)
	}
	if done := t.ask(t.target, vm.KeyValue(k), v, receiver); !done || vm.IsConfigurable(t.target, k) {
		return done
	}
	if d, ok := vm.GetOwnProperty(t.target, k); ok && !d.Configurable() && !d.Writable() && d.Setter == undefined {
		t.requireFor(k, d.IsData() && vm.SameValue(v, d.Value),
			"trap returned truish for property '%s', which is read-only and non-configurable on the proxy target")
	}
	return true
}

func (p *proxies) ownKeys(vm *VM, proxy Value) []Key {
	t := findTrap(vm, proxy, p.ownKeysKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.OwnKeys(t.target)
	}
	var keys []Key
	listed := map[Key]bool{}
	for _, v := range vm.ListOf(t.call(t.target)) {
		if !v.IsString() && !v.IsSymbol() {
			panic(vm.TypeError("%s is not a valid property name", vm.Describe(v)))
		}
		k := vm.ToKey(v)
		t.requireFor(k, !listed[k], "trap returned duplicate entries for '%s'")
		keys, listed[k] = append(keys, k), true
	}
	extensible, actual := vm.IsExtensible(t.target), vm.OwnKeys(t.target)
	var required []Key
	for _, k := range actual {
		if d, ok := vm.GetOwnProperty(t.target, k); !extensible || ok && !d.Configurable() {
			required = append(required, k)
		}
	}
	for _, k := range required {
		t.requireFor(k, listed[k], "trap result did not include '%s'")
	}
	t.require(extensible || len(keys) == len(actual), "trap returned extra keys but proxy target is non-extensible")
	return keys
}

func (p *proxies) apply(vm *VM, proxy, this Value, args []Value) Value {
	t := findTrap(vm, proxy, p.applyKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.Callback(t.target, this, args...)
	}
	return vm.Callback(t.function, t.handler, t.target, this, vm.NewArray(args...))
}

func (p *proxies) construct(vm *VM, proxy, newTarget Value, args []Value) Value {
	t := findTrap(vm, proxy, p.constructKey)
	defer vm.Ascend()
	if t.function == undefined {
		return vm.ConstructCallback(t.target, newTarget, args...)
	}
	o := vm.Callback(t.function, t.handler, t.target, vm.NewArray(args...), newTarget)
	t.require(o.IsObject(), "trap returned a non-object")
	return o
}
