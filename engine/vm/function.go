package vm

import (
	"unsafe"

	"github.com/heapscope/heapscope/engine/heap"
)

// The internal slots of functions.
const (
	functionEnvironment = iota
	functionShared      // a KindShared, or for a native function the cell that owns its Go data
	functionCode        // an address: that of the first instruction, or of the native
	functionExtra       // a method's home object, or the hidden class of a constructor's instances
	functionSlots
	functionFields = functionSlots // the function that initialises the instances of a class
)

const (
	boundTarget = iota
	boundThis
	boundArguments
)

// Native is a function written in Go. It must not capture a Value.
type Native func(vm *VM, args Args) Value

// Step gives an iterator's next value, or false at its end.
type Step func(vm *VM, iterator Value) (Value, bool)

type native struct {
	call        Native
	shortcut    shortcut
	constructor bool
	kind        Kind // of the iterators that step serves
	step        Step
	length      int
	name        string
}

// A shortcut names a native function that the interpreter knows.
type shortcut uint8

const (
	noShortcut shortcut = iota
	shortcutHasInstance
	shortcutCall
	shortcutApply
	shortcutCharCodeAt
	shortcutPush
	shortcutPop
	shortcutFloor
	shortcutMin
	shortcutMax
)

// LearnBuiltins finds the built-in functions whose common cases the interpreter carries
// out by itself. They must all be in place.
func (vm *VM) LearnBuiltins() {
	if vm.options.NoCaches {
		return
	}
	strings, arrays, math := vm.intrinsics[StringPrototype], vm.intrinsics[ArrayPrototype], vm.Peek(vm.Global(), vm.Key("Math"))
	for _, f := range [...]struct {
		holder Value
		name   string
		shortcut
	}{
		{strings, "charCodeAt", shortcutCharCodeAt}, {arrays, "push", shortcutPush}, {arrays, "pop", shortcutPop},
		{math, "floor", shortcutFloor}, {math, "min", shortcutMin}, {math, "max", shortcutMax},
	} {
		nativeOf(vm.Peek(f.holder, vm.Key(f.name))).shortcut = f.shortcut
	}
}

func nativeOf(f Value) *native { return (*native)(unsafe.Add(nil, f.Internal(functionCode))) }

// Args is a call of a native function. It reads the stack, so it stays right across collections.
type Args struct {
	fp        uintptr
	count     int32
	construct bool
}

func slotAt(address uintptr, i int) *Value { return (*Value)(unsafe.Add(nil, int(address)+i*8)) }

// Len returns the number of arguments.
func (a Args) Len() int { return int(a.count) }

// At returns argument i, or undefined.
func (a Args) At(i int) Value {
	if i >= int(a.count) {
		return Undefined
	}
	return *slotAt(a.fp, frameArguments+i)
}

// From returns the arguments from i on, in place.
func (a Args) From(i int) []Value {
	return heap.Span(a.fp+frameArguments*8, int(a.count))[min(i, int(a.count)):]
}

// This returns the receiver.
func (a Args) This() Value { return *slotAt(a.fp, frameThis) }

// Callee returns the function that was called.
func (a Args) Callee() Value { return *slotAt(a.fp, frameCallee) }

// NewTarget returns new.target, which is undefined in a plain call.
func (a Args) NewTarget() Value {
	if !a.construct {
		return Undefined
	}
	return *slotAt(a.fp, frameNewTarget)
}

// Captured returns a value given to NewFunction.
func (a Args) Captured(i int) Value { return a.Callee().Internal(functionSlots + i) }

// SetCaptured replaces a captured value of a native function.
func (vm *VM) SetCaptured(f Value, i int, v Value) { vm.SetInternal(f, functionSlots+i, v) }

// NewFunction returns a native function, which keeps the captured values.
func (vm *VM) NewFunction(name string, length int, call Native, captured ...Value) Value {
	n := &native{call: call, name: name, length: length}
	return vm.newNative(vm.NewExternal(n, int(unsafe.Sizeof(*n))), n, captured)
}

// CloneFunction returns a new function like the native f, but with other
// captured values. It is cheaper than NewFunction.
func (vm *VM) CloneFunction(f Value, captured ...Value) Value {
	return vm.newNative(f.Internal(functionShared), nativeOf(f), captured)
}

func (vm *VM) newNative(owner Value, n *native, captured []Value) Value {
	f := vm.Heap.NewCell(vm.common.native.word, objectSlots+functionSlots+len(captured))
	f.Init(slotElements, vm.noElements)
	f.Init(objectSlots+functionShared, owner)
	f.Init(objectSlots+functionCode, Value(uintptr(unsafe.Pointer(n))))
	copy(f.Slots()[objectSlots+functionSlots:], captured)
	return f
}

// NewConstructor returns a native function that new may call, linked both ways
// with its prototype object unless that is undefined.
func (vm *VM) NewConstructor(name string, length int, prototype Value, call Native) Value {
	f := vm.NewFunction(name, length, call)
	nativeOf(f).constructor = true
	if prototype != Undefined {
		vm.Define(f, vm.Names.Prototype, prototype, Fixed)
		vm.Define(prototype, vm.Names.Constructor, f, DontEnum)
	}
	return f
}

// DefineMethod gives o a built-in method and returns it.
func (vm *VM) DefineMethod(o Value, k Key, length int, call Native) Value {
	f := vm.NewFunction(vm.nameForKey(k), length, call)
	vm.Define(o, k, f, DontEnum)
	return f
}

// DefineAccessor gives o a built-in accessor. Either function may be nil.
func (vm *VM) DefineAccessor(o Value, k Key, get, set Native) {
	d := AccessorDescriptor(Undefined, Undefined, DontEnum)
	if get != nil {
		d.Getter = vm.NewFunction("get "+vm.nameForKey(k), 0, get)
	}
	if set != nil {
		d.Setter = vm.NewFunction("set "+vm.nameForKey(k), 1, set)
	}
	vm.DefineOrThrow(o, k, d)
}

func (vm *VM) nameForKey(k Key) string { return vm.GoString(vm.functionNameOf(k)) }

// functionNameOf returns the name that a function gets from its key.
func (vm *VM) functionNameOf(k Key) Value {
	switch {
	case !k.IsSymbol():
		return vm.KeyValue(k)
	case SymbolDescription(Value(k)) == Undefined:
		return vm.empty
	case k.isPrivate():
		return SymbolDescription(Value(k))
	}
	return vm.Concat(vm.Concat(vm.Character('['), SymbolDescription(Value(k))), vm.Character(']'))
}

// NewBound is BoundFunctionCreate. The caller adds length and name.
func (vm *VM) NewBound(target, this Value, args []Value) Value {
	return vm.NewObjectOf(KindBound, vm.GetPrototypeOf(target), target, this, vm.NewList(args))
}

// materialize gives a function its standard properties. Most are never asked for them.
func (vm *VM) materialize(f Value) {
	vm.setShape(f, vm.rootShape(f.Kind(), vm.shapeOf(f).prototype(), vm.shapeOf(f).family.first-objectSlots, 0, 0))
	if f.Kind() != KindNative {
		vm.materializeClosure(f)
		return
	}
	vm.addOwn(f, vm.Names.Length, Int(nativeOf(f).length), ReadOnly|DontEnum, false)
	vm.addOwn(f, vm.Names.Name, vm.String(nativeOf(f).name), ReadOnly|DontEnum, false)
}

// FunctionName returns the name of a function for people. It runs no script and allocates nothing.
func (vm *VM) FunctionName(f Value) string {
	if name := vm.peekOwn(f, vm.Names.Name); name.IsString() && name.Len() > 0 {
		return peekString(name, maxName)
	}
	switch f.Kind() {
	case KindNative:
		return nativeOf(f).name
	case KindFunction, KindClass:
		return vm.closureName(f)
	}
	return ""
}

// IsConstructor reports whether new may call v.
func (vm *VM) IsConstructor(v Value) bool {
	for v.Is(KindBound) {
		v = v.Internal(boundTarget)
	}
	if !v.IsCallable() {
		return false
	}
	switch v.Kind() {
	case KindNative:
		return nativeOf(v).constructor
	case KindCallableProxy:
		return v.Internal(2) == True
	}
	return isClosureConstructor(v)
}

// RequireCallable returns v, or throws if it is not a function.
func (vm *VM) RequireCallable(v Value) Value {
	if !v.IsCallable() {
		panic(vm.TypeError("%s is not a function", vm.Describe(v)))
	}
	return v
}

// PrototypeFor is GetPrototypeFromConstructor. With an undefined newTarget it returns the fallback.
func (vm *VM) PrototypeFor(newTarget Value, fallback Intrinsic) Value {
	if newTarget != Undefined {
		if p := vm.Get(newTarget, vm.Names.Prototype); p.IsObject() {
			return p
		}
		if newTarget.Is(KindCallableProxy) && newTarget.Internal(1) == Null {
			panic(vm.TypeError("Cannot perform 'GetFunctionRealm' on a proxy that has been revoked"))
		}
	}
	return vm.intrinsics[fallback]
}

// Call calls f. The caller's values stay valid, at the price that no
// existing cell is collected until it returns.
func (vm *VM) Call(f, this Value, args ...Value) Value {
	pin := vm.Heap.Pin()
	result := vm.enter(f, this, Undefined, args)
	vm.Heap.Unpin(pin)
	return result
}

// Invoke calls the method k of v.
func (vm *VM) Invoke(v Value, k Key, args ...Value) Value { return vm.Call(vm.Get(v, k), v, args...) }

// Construct is new f(...args), and as safe as Call.
func (vm *VM) Construct(f, newTarget Value, args ...Value) Value {
	pin := vm.Heap.Pin()
	result := vm.ConstructCallback(f, newTarget, args...)
	vm.Heap.Unpin(pin)
	return result
}

// Callback is Call for a function that may run long or often. It collects:
// afterwards only its result is valid, besides Args, Held and Root. The callers
// of the function that uses it are safe if they came through Call.
func (vm *VM) Callback(f, this Value, args ...Value) Value { return vm.enter(f, this, Undefined, args) }

// ConstructCallback is to Construct what Callback is to Call. It collects.
func (vm *VM) ConstructCallback(f, newTarget Value, args ...Value) Value {
	if !vm.IsConstructor(f) {
		panic(vm.TypeError("%s is not a constructor", vm.Describe(f)))
	}
	return vm.enter(f, Undefined, newTarget, args)
}
