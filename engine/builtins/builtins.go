// Package builtins is the standard library of ECMAScript 2025, with one file for each built-in.
//
// Each function follows the steps of the specification, after any fast path that no script could tell from
// them. Messages are V8's.
//
// A Value in a Go variable stays valid until the native function returns, unless that calls something which
// collects; see package vm. Functions that call back often, such as forEach and sort, do collect, so that a
// long loop runs in steady memory. They keep their values in Args and Held.
package builtins

import (
	"math/rand/v2"
	"time"

	"github.com/heapscope/heapscope/engine/date"
	js "github.com/heapscope/heapscope/engine/vm"
)

// The names from package vm that are on almost every line.
type (
	VM    = js.VM
	Value = js.Value
	Key   = js.Key
	Args  = js.Args
)

const (
	undefined = js.Undefined
	null      = js.Null
)

// The intrinsics that this package adds.
const (
	ArrayConstructor = js.FirstFreeIntrinsic + iota
	AggregateErrorPrototype
	ArrayBufferConstructor
	ArrayBufferPrototype
	DataViewPrototype
	DatePrototype
	MapPrototype
	SetPrototype
	RegExpConstructor
	RegExpPrototype

	weakMapPrototype
	weakSetPrototype
	weakRefPrototype
	registryPrototype
	mapIteratorPrototype
	setIteratorPrototype
	stringIteratorPrototype
	matchIteratorPrototype
	helperPrototype
	wrapperPrototype
	iteratorConstructor
	symbolRegistry // a Map from description to symbol
	arrayConstructorAsMade
	promiseConstructorAsMade
	regExpPrototypeAsMade
	regExpTemplate
	matchTemplate
	literalPatterns // a list; see newLiteral
	lastSubject     // of the last successful match, which V8 retains too

	firstTypedPrototype
	firstTypedConstructor = firstTypedPrototype + js.Intrinsic(typedKinds)

	// FirstFreeIntrinsic and those after it are for the host.
	FirstFreeIntrinsic = firstTypedConstructor + js.Intrinsic(typedKinds)
)

// Options are what the library needs to know of the world.
type Options struct {
	// Now is the clock of Date, in milliseconds since 1970. The default is the system's.
	Now func() float64
	// Zone is the local time zone. The default is the system's.
	Zone *time.Location
	// Seed fixes the sequence of Math.random.
	Seed uint64
}

// library is the state of one VM's built-ins that lives in Go.
type library struct {
	Options
	random  *rand.Rand
	zone    *date.Zone
	spare   []*js.Builder
	joining []Value // the arrays that join is inside, which their calls pin
	regExps
	collators
	dataDescriptor, accessorDescriptor js.Layout
}

// Install fills a new VM's global object and prototypes.
func Install(vm *VM, options Options) error {
	if options.Now == nil {
		options.Now = func() float64 { return float64(time.Now().UnixMilli()) }
	}
	if options.Zone == nil {
		options.Zone = time.Local
	}
	l := &library{Options: options, zone: date.NewZone(options.Zone), collators: collators{}, random: rand.New(rand.NewPCG(options.Seed, 0))}
	return vm.Protect(func() {
		for _, install := range []func(*VM){
			l.installObject, installFunction, l.installArray, installNumber, installBoolean, l.installString,
			installSymbol, l.installDate, installPromise, l.installRegExp, installErrors, installGlobals,
			l.installJSON, l.installMath, installArrayBuffer, l.installTypedArrays, installDataView, installMap,
			installBigInt, installSet, installWeak, installProxy, l.installReflect, installIterator,
		} {
			install(vm)
		}
		vm.LearnBuiltins()
	})
}

type method struct {
	name   string
	length int
	call   js.Native
}

func defineMethods(vm *VM, o Value, methods []method) {
	for _, m := range methods {
		vm.Define(o, vm.Key(m.name), vm.NewFunction(m.name, m.length, m.call), js.DontEnum)
	}
}

func defineGetter(vm *VM, o Value, name string, get js.Native) {
	vm.DefineAccessor(o, vm.Key(name), get, nil)
}

// defineAlias gives a method of o a second key.
func defineAlias(vm *VM, o Value, alias Key, name string) {
	vm.Define(o, alias, vm.Peek(o, vm.Key(name)), js.DontEnum)
}

func defineGlobal(vm *VM, name string, v Value) Value {
	vm.Define(vm.Global(), vm.Key(name), v, js.DontEnum)
	return v
}

// defineClass makes a global constructor for an intrinsic prototype.
func defineClass(vm *VM, name string, length int, prototype js.Intrinsic, call js.Native) Value {
	return defineGlobal(vm, name, vm.NewConstructor(name, length, vm.Intrinsic(prototype), call))
}

// defineNamespace makes a global such as Math.
func defineNamespace(vm *VM, name string, methods []method) Value {
	o := defineGlobal(vm, name, vm.NewObject())
	defineMethods(vm, o, methods)
	vm.DefineTag(o, name)
	return o
}

func defineSpecies(vm *VM, constructor Value) {
	vm.DefineAccessor(constructor, vm.Names.SymbolSpecies, func(_ *VM, args Args) Value { return args.This() }, nil)
}

// newPrototype makes an intrinsic prototype, with a Symbol.toStringTag unless tag is empty.
func newPrototype(vm *VM, which, parent js.Intrinsic, tag string) Value {
	o := vm.NewObjectOf(js.KindObject, vm.Intrinsic(parent))
	vm.SetIntrinsic(which, o)
	if tag != "" {
		vm.DefineTag(o, tag)
	}
	return o
}

// prototypeFor returns the prototype for the object that a built-in constructor makes.
func prototypeFor(vm *VM, args Args, own js.Intrinsic) Value {
	if args.NewTarget() == args.Callee() {
		return vm.Intrinsic(own)
	}
	return vm.PrototypeFor(args.NewTarget(), own)
}

func requireNew(vm *VM, args Args) {
	if args.NewTarget() == undefined {
		panic(vm.TypeError("Constructor %s requires 'new'", vm.FunctionName(args.Callee())))
	}
}

func incompatible(vm *VM, args Args) js.Thrown {
	return vm.TypeError("Method %s called on incompatible receiver %s", vm.FunctionName(args.Callee()), vm.Describe(args.This()))
}

// thisOf returns the receiver, which must be of the given kind.
func thisOf(vm *VM, args Args, kind js.Kind) Value {
	if !args.This().Is(kind) {
		panic(incompatible(vm, args))
	}
	return args.This()
}

// thisObject returns the receiver, which must be an object.
func thisObject(vm *VM, args Args) Value {
	if !args.This().IsObject() {
		panic(incompatible(vm, args))
	}
	return args.This()
}

// thisPrimitive returns the receiver if it passes the test, or the primitive in a wrapper of the given kind.
func thisPrimitive(vm *VM, args Args, test func(Value) bool, wrapper js.Kind) Value {
	if test(args.This()) {
		return args.This()
	}
	return thisOf(vm, args, wrapper).Internal(0)
}

// requireObject returns argument i, which must be an object.
func requireObject(vm *VM, args Args, i int) Value {
	if !args.At(i).IsObject() {
		panic(vm.TypeError("%s called on non-object", vm.FunctionName(args.Callee())))
	}
	return args.At(i)
}

// relativeIndex converts a position that counts from the end if it is negative, and holds it to 0…length.
// It gives fallback for undefined.
func relativeIndex(vm *VM, v Value, length, fallback int) int {
	if v == undefined {
		return fallback
	}
	i := vm.ToInt(v)
	if i < 0 {
		return max(length+i, 0)
	}
	return min(i, length)
}

// relativeRange converts arguments i and i+1 as slice does. The end is never before the start.
func relativeRange(vm *VM, args Args, i, length int) (start, end int) {
	start = relativeIndex(vm, args.At(i), length, 0)
	return start, max(start, relativeIndex(vm, args.At(i+1), length, length))
}

// itemIndex converts the argument of at and with. It may be out of range.
func itemIndex(vm *VM, v Value, length int) int {
	i := vm.ToInt(v)
	if i < 0 {
		return i + length
	}
	return i
}

// toIndex is ToIndex. The message is that of its RangeError.
func toIndex(vm *VM, v Value, message string) int {
	i := vm.ToInt(v)
	if i < 0 || i > js.MaxSafeInteger {
		panic(vm.RangeError("%s", message))
	}
	return i
}

// goString converts any value to UTF-8.
func goString(vm *VM, v Value) string { return vm.GoString(vm.ToString(v)) }

// constant returns a string that is written in Go source.
func constant(vm *VM, text string) Value { return vm.KeyValue(vm.Key(text)) }

// builder returns an empty builder, which finish takes back so that its memory serves again.
func (l *library) builder() *js.Builder {
	if n := len(l.spare); n > 0 {
		b := l.spare[n-1]
		l.spare = l.spare[:n-1]
		return b
	}
	return new(js.Builder)
}

func (l *library) finish(vm *VM, b *js.Builder) Value {
	s := vm.NewString(b.Text())
	l.release(b)
	return s
}

func (l *library) release(b *js.Builder) {
	const maxKept = 1 << 20
	if b.Len() <= maxKept {
		b.Reset()
		l.spare = append(l.spare, b)
	}
}

// checkLength stops a string that is being built from growing beyond what the engine could hold.
func checkLength(vm *VM, length int) {
	vm.CheckStringLength(length)
	vm.CheckScratch(length)
}

// write appends a string, and throws if the result is too long for one.
func write(vm *VM, b *js.Builder, s Value) { writeRange(vm, b, s, 0, s.Len()) }

func writeRange(vm *VM, b *js.Builder, s Value, start, end int) {
	const surelyFits = 1 << 16
	if length := b.Len() + end - start; length > surelyFits {
		checkLength(vm, length)
	}
	if chars, ok := js.Latin1(s); ok {
		b.WriteLatin1(chars[start:end])
	} else {
		b.WriteText(vm.Text(s).Slice(start, end))
	}
}

// gather is append for a list in Go's memory whose length is up to the script.
func gather(vm *VM, list []Value, v Value) []Value {
	if len(list) == cap(list) {
		vm.CheckListLength(len(list))
	}
	return append(list, v)
}
