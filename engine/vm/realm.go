package vm

import (
	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// Intrinsic names one of the realm's well-known objects.
type Intrinsic uint8

// The intrinsics up to URIErrorPrototype exist from the start, with the right
// prototypes, for package builtins to fill.
const (
	ObjectPrototype Intrinsic = iota
	FunctionPrototype
	ArrayPrototype
	StringPrototype
	NumberPrototype
	BooleanPrototype
	SymbolPrototype
	BigIntPrototype
	PromisePrototype
	IteratorPrototype
	AsyncIteratorPrototype
	ArrayIteratorPrototype
	GeneratorPrototype
	AsyncGeneratorPrototype
	GeneratorFunctionPrototype
	AsyncFunctionPrototype
	AsyncGeneratorFunctionPrototype
	GlobalObject
	ErrorPrototype
	EvalErrorPrototype
	RangeErrorPrototype
	ReferenceErrorPrototype
	SyntaxErrorPrototype
	TypeErrorPrototype
	URIErrorPrototype

	// This package makes these functions.
	ThrowTypeError
	EvalFunction
	ArrayValues       // Array.prototype.values
	ArrayIteratorNext // ArrayIteratorPrototype.next

	// Package builtins must set these.
	PromiseConstructor
	PromiseThen // Promise.prototype.then
	ErrorConstructor

	stackAccessor
	throwerAccessor
	generatorNext
	resolveTemplate
	rejectTemplate
	asyncFromSyncPrototype
	globalLexicals

	// FirstFreeIntrinsic and those after it are for other packages.
	FirstFreeIntrinsic

	maxIntrinsics = 256
)

// Intrinsic returns a well-known object.
func (vm *VM) Intrinsic(i Intrinsic) Value { return vm.intrinsics[i] }

// SetIntrinsic records a well-known object.
func (vm *VM) SetIntrinsic(i Intrinsic, v Value) { vm.intrinsics[i] = v }

// Names are the keys that are needed often. VM.Key gives any other.
type Names struct {
	Callee, Configurable, Constructor, Default, Done, Enumerable, Get, Groups, Index, Input Key
	LastIndex, Length, Message, Name, Next, Prototype, Raw, Return, Set, Stack              Key
	Then, Throw, ToJSON, ToString, Value, ValueOf, Writable                                 Key

	SymbolAsyncIterator, SymbolHasInstance, SymbolIsConcatSpreadable, SymbolIterator Key
	SymbolMatch, SymbolMatchAll, SymbolReplace, SymbolSearch, SymbolSpecies          Key
	SymbolSplit, SymbolToPrimitive, SymbolToStringTag, SymbolUnscopables             Key

	stackTrace, errorLocation Key // private
	stackTraceLimit           Key
	types                     [compile.TypeCount]Key
}

// commonShapes are the hidden classes of the objects that are made most.
type commonShapes struct {
	object, array, result, arguments, strictArguments *shape
	arrayHeader                                       Value
	mappedArguments, promise, arrayIterator, native   *shape
	functions                                         [4]*shape // by async + 2*generator
}

func (vm *VM) initNames() {
	n := &vm.Names
	for _, k := range [...]struct {
		key  *Key
		name string
	}{
		{&n.Callee, "callee"}, {&n.Configurable, "configurable"}, {&n.Constructor, "constructor"},
		{&n.Default, "default"}, {&n.Done, "done"}, {&n.Enumerable, "enumerable"}, {&n.Get, "get"},
		{&n.Groups, "groups"}, {&n.Index, "index"}, {&n.Input, "input"}, {&n.LastIndex, "lastIndex"},
		{&n.Length, "length"}, {&n.Message, "message"}, {&n.Name, "name"}, {&n.Next, "next"},
		{&n.Prototype, "prototype"}, {&n.Raw, "raw"}, {&n.Return, "return"}, {&n.Set, "set"},
		{&n.Stack, "stack"}, {&n.Then, "then"}, {&n.Throw, "throw"}, {&n.ToJSON, "toJSON"},
		{&n.ToString, "toString"}, {&n.Value, "value"}, {&n.ValueOf, "valueOf"}, {&n.Writable, "writable"},
	} {
		*k.key = vm.Key(k.name)
	}
	for _, k := range [...]struct {
		key  *Key
		name string
	}{
		{&n.SymbolAsyncIterator, "asyncIterator"}, {&n.SymbolHasInstance, "hasInstance"},
		{&n.SymbolIsConcatSpreadable, "isConcatSpreadable"}, {&n.SymbolIterator, "iterator"},
		{&n.SymbolMatch, "match"}, {&n.SymbolMatchAll, "matchAll"}, {&n.SymbolReplace, "replace"},
		{&n.SymbolSearch, "search"}, {&n.SymbolSpecies, "species"}, {&n.SymbolSplit, "split"},
		{&n.SymbolToPrimitive, "toPrimitive"}, {&n.SymbolToStringTag, "toStringTag"},
		{&n.SymbolUnscopables, "unscopables"},
	} {
		*k.key = Key(vm.keep(vm.NewSymbol(vm.String("Symbol." + k.name))))
	}
	n.stackTrace = Key(vm.keep(vm.newPrivateName(vm.String("stack trace"))))
	n.errorLocation = Key(vm.keep(vm.newPrivateName(vm.String("error location"))))
	n.stackTraceLimit = vm.Key("stackTraceLimit")
	vm.initTypes()
}

// keep makes a pinned cell live as long as the VM.
func (vm *VM) keep(v Value) Value {
	vm.permanent = append(vm.permanent, v)
	return v
}

func (vm *VM) keepShape(s *shape) *shape {
	vm.keep(s.cell)
	return s
}

func (vm *VM) initRealm() {
	vm.interned.slots = make([]Value, 4096)
	vm.noElements = vm.keep(vm.Heap.NewSized(heap.KindList, 0, true))
	vm.empty = Value(vm.Key(""))
	vm.initNames()
	vm.initPrototypes()
	vm.initCommonShapes()
	vm.exotics[KindStringObject] = stringObjectExotic()
	for k, typed := KindInt8Array, typedArrayExotic(); k <= KindBigUint64Array; k++ {
		vm.exotics[k] = typed
	}

	thrower := vm.NewFunction("", 0, func(vm *VM, args Args) Value {
		// Old code reads these of sloppy functions, where V8 allows it.
		if f := args.This(); f.Is(KindFunction) && !codeOf(f).Strict && isClosureConstructor(f) {
			return Undefined
		}
		panic(vm.TypeError("'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them"))
	})
	vm.SetIntegrity(thrower, Frozen)
	vm.intrinsics[ThrowTypeError] = thrower
	vm.initArrayIterator()
	vm.initPromises()
	vm.initLanguage()
	vm.indexedPrototypes = false
}

func (vm *VM) initPrototypes() {
	in := &vm.intrinsics
	in[ObjectPrototype] = vm.NewObjectOf(KindObject, Null)
	object := in[ObjectPrototype]
	vm.common.native = vm.rootShape(KindNative, object, functionSlots, 0, shapeLazy)
	in[FunctionPrototype] = vm.NewFunction("", 0, func(*VM, Args) Value { return Undefined })
	vm.common.native = vm.keepShape(vm.rootShape(KindNative, in[FunctionPrototype], functionSlots, 0, shapeLazy))
	in[ArrayPrototype] = vm.NewObjectOf(KindArray, object, Int(0))
	in[StringPrototype] = vm.NewStringObject(object, vm.empty)
	in[NumberPrototype] = vm.NewObjectOf(KindNumberObject, object, Int(0))
	in[BooleanPrototype] = vm.NewObjectOf(KindBooleanObject, object, False)
	for i := SymbolPrototype; i <= URIErrorPrototype; i++ {
		parent := ObjectPrototype
		switch {
		case i == ArrayIteratorPrototype || i == GeneratorPrototype:
			parent = IteratorPrototype
		case i == AsyncGeneratorPrototype:
			parent = AsyncIteratorPrototype
		case i >= GeneratorFunctionPrototype && i <= AsyncGeneratorFunctionPrototype:
			parent = FunctionPrototype
		case i > ErrorPrototype:
			parent = ErrorPrototype
		}
		in[i] = vm.NewObjectOf(KindObject, in[parent])
	}
	vm.toDictionary(in[GlobalObject], 0)
}

func (vm *VM) initCommonShapes() {
	c, n, in := &vm.common, &vm.Names, &vm.intrinsics
	c.object = vm.keepShape(vm.literalShape(0))
	c.array = vm.keepShape(vm.rootShape(KindArray, in[ArrayPrototype], 1, 0, 0))
	c.arrayHeader = Value(heap.MakeHeader(c.array.word, c.array.words()))
	c.mappedArguments = vm.keepShape(vm.argumentsShape(KindMappedArguments, 2, DontEnum))
	c.result = vm.keepShape(vm.transition(vm.transition(vm.literalShape(2), n.Value, 0), n.Done, 0))
	c.promise = vm.keepShape(vm.rootShape(KindPromise, in[PromisePrototype], promiseSlots, 0, 0))
	c.arrayIterator = vm.keepShape(vm.rootShape(KindArrayIterator, in[ArrayIteratorPrototype], 3, 0, 0))
	c.arguments = vm.keepShape(vm.argumentsShape(KindArguments, 0, DontEnum))
	c.strictArguments = vm.keepShape(vm.argumentsShape(KindArguments, 0, DontEnum|DontDelete|Accessor))
	for i, proto := range [...]Intrinsic{FunctionPrototype, AsyncFunctionPrototype, GeneratorFunctionPrototype, AsyncGeneratorFunctionPrototype} {
		c.functions[i] = vm.keepShape(vm.rootShape(KindFunction, in[proto], functionSlots, 0, shapeLazy))
	}
}

func (vm *VM) argumentsShape(k Kind, internal int, callee Attributes) *shape {
	s := vm.rootShape(k, vm.intrinsics[ObjectPrototype], internal, 3, 0)
	s = vm.transition(vm.transition(s, vm.Names.Length, DontEnum), vm.Names.Callee, callee)
	return vm.transition(s, vm.Names.SymbolIterator, DontEnum)
}
