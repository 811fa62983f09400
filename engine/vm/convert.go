package vm

import (
	"math"
	"math/big"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/engine/number"
)

// MaxSafeInteger is the greatest length of anything.
const MaxSafeInteger = 1<<53 - 1

// maxBigIntBits is V8's limit.
const maxBigIntBits = 1 << 30

// NewBigInt returns a BigInt that owns n, which must not change afterwards.
func (vm *VM) NewBigInt(n *big.Int) Value {
	vm.checkBigIntSize(n.BitLen())
	return vm.Heap.NewExternal(heap.KindBigInt, n, 32+8*len(n.Bits()))
}

func (vm *VM) checkBigIntSize(bits int) {
	if bits > maxBigIntBits {
		panic(vm.RangeError("Maximum BigInt size exceeded"))
	}
}

// BigInt returns the number in a BigInt. It must not be changed.
func (vm *VM) BigInt(v Value) *big.Int { return vm.Heap.External(v).(*big.Int) }

func (vm *VM) initTypes() {
	for t, name := range compile.TypeNames() {
		vm.Names.types[t] = vm.Key(name)
	}
	vm.typeOfConstant = [...]compile.Type{compile.TypeUndefined, compile.TypeObject, compile.TypeBoolean, compile.TypeBoolean}
	for k := KindInt8Array; k <= KindBigUint64Array; k++ {
		vm.elementSizes[k] = uint8(ElementSize(k))
	}
	for i := range vm.typeOfKind {
		switch k, t := Kind(i), &vm.typeOfKind[i]; {
		case isStringKind(k):
			*t = compile.TypeString
		case k == heap.KindSymbol:
			*t = compile.TypeSymbol
		case k == heap.KindBigInt:
			*t = compile.TypeBigInt
		case k < heap.FirstCallableKind:
			*t = compile.TypeObject
		default:
			*t = compile.TypeFunction
		}
	}
}

// TypeOf is the typeof operator.
func (vm *VM) TypeOf(v Value) Value {
	t := compile.TypeNumber
	if v.IsCell() {
		t = vm.typeOfKind[v.Kind()]
	} else if !v.IsNumber() {
		t = vm.typeOfConstant[v&3]
	}
	return Value(vm.Names.types[t])
}

// ToBoolean reports whether v is truthy.
func (vm *VM) ToBoolean(v Value) bool {
	switch {
	case v.IsNumber():
		return v.Float() < 0 || v.Float() > 0
	case !v.IsCell():
		return v == True
	case v.IsString():
		return v.Len() > 0
	}
	return v.Kind() != heap.KindBigInt || vm.BigInt(v).Sign() != 0
}

// Hint is the preferred type of ToPrimitive.
type Hint string

// The hints.
const (
	HintDefault Hint = "default"
	HintNumber  Hint = "number"
	HintString  Hint = "string"
)

// ToPrimitive converts an object, and returns any other value as it is.
func (vm *VM) ToPrimitive(v Value, hint Hint) Value {
	if !v.IsObject() {
		return v
	}
	f := vm.GetMethod(v, vm.Names.SymbolToPrimitive)
	if f == Undefined {
		return vm.OrdinaryToPrimitive(v, hint)
	}
	if v = vm.Call(f, v, Value(vm.Key(string(hint)))); v.IsObject() {
		panic(vm.TypeError("Cannot convert object to primitive value"))
	}
	return v
}

// OrdinaryToPrimitive tries valueOf and toString.
func (vm *VM) OrdinaryToPrimitive(o Value, hint Hint) Value {
	methods := [2]Key{vm.Names.ValueOf, vm.Names.ToString}
	if hint == HintString {
		methods[0], methods[1] = methods[1], methods[0]
	}
	for _, k := range methods {
		if f := vm.Get(o, k); f.IsCallable() {
			if v := vm.Call(f, o); !v.IsObject() {
				return v
			}
		}
	}
	panic(vm.TypeError("Cannot convert object to primitive value"))
}

// ToNumber converts v to a number.
func (vm *VM) ToNumber(v Value) float64 {
	switch {
	case v.IsNumber():
		return v.Float()
	case v == Undefined:
		return math.NaN()
	case v == True:
		return 1
	case !v.IsCell():
		return 0
	case v.IsString():
		return number.Parse(vm.GoString(v))
	case v.IsSymbol():
		panic(vm.TypeError("Cannot convert a Symbol value to a number"))
	case v.IsBigInt():
		panic(vm.TypeError("Cannot convert a BigInt value to a number"))
	}
	return vm.ToNumber(vm.ToPrimitive(v, HintNumber))
}

// ToNumeric converts v to a number or a BigInt.
func (vm *VM) ToNumeric(v Value) Value {
	if v = vm.ToPrimitive(v, HintNumber); v.IsNumber() || v.IsBigInt() {
		return v
	}
	return Number(vm.ToNumber(v))
}

// ToInteger is ToIntegerOrInfinity.
func (vm *VM) ToInteger(v Value) float64 {
	if f := math.Trunc(vm.ToNumber(v)); f < 0 || f > 0 {
		return f
	}
	return 0
}

// ToInt is ToInteger held to ±2^53, which is beyond every length.
func (vm *VM) ToInt(v Value) int {
	if v.IsInt() {
		return v.Int()
	}
	return int(max(-MaxSafeInteger-1, min(vm.ToInteger(v), MaxSafeInteger+1)))
}

// ToLength converts v to a length.
func (vm *VM) ToLength(v Value) int { return max(0, min(vm.ToInt(v), MaxSafeInteger)) }

// ToInt32 converts v to a number modulo 2^32.
func (vm *VM) ToInt32(v Value) int32 {
	if v.IsInt() {
		return int32(v)
	}
	return wrapInt32(vm.ToNumber(v))
}

// ToUint32 converts v to a number modulo 2^32.
func (vm *VM) ToUint32(v Value) uint32 { return uint32(vm.ToInt32(v)) }

func wrapInt32(f float64) int32 {
	if math.Abs(f) < 1<<62 {
		return int32(int64(f))
	}
	if f = math.Mod(f, 1<<32); f != f {
		return 0
	}
	return int32(int64(f))
}

// ToBigInt converts v to an integer, which must not be changed.
func (vm *VM) ToBigInt(v Value) *big.Int {
	switch v = vm.ToPrimitive(v, HintNumber); {
	case v.IsBigInt():
		return vm.BigInt(v)
	case v.IsBool():
		return big.NewInt(int64(v - False))
	case v.IsString():
		if n := number.ParseBig(vm.GoString(v)); n != nil {
			return n
		}
		panic(vm.SyntaxError("Cannot convert %s to a BigInt", vm.GoString(v)))
	}
	panic(vm.TypeError("Cannot convert %s to a BigInt", vm.Describe(v)))
}

// ToString converts v to a string.
func (vm *VM) ToString(v Value) Value {
	switch {
	case v.IsString():
		return v
	case v.IsInt():
		return vm.intString(v.Int())
	case v.IsNumber():
		var digits [32]byte
		return vm.NewString(Text{Latin1: number.Append(digits[:0], v.Double())})
	case !v.IsCell():
		return Value(vm.Key([...]string{"undefined", "null", "false", "true", "undefined"}[v]))
	case v.IsSymbol():
		panic(vm.TypeError("Cannot convert a Symbol value to a string"))
	case v.IsBigInt():
		return vm.String(vm.BigInt(v).String())
	}
	return vm.ToString(vm.ToPrimitive(v, HintString))
}

// ToKey is ToPropertyKey.
func (vm *VM) ToKey(v Value) Key {
	switch {
	case v.IsInt() && v.Int() >= 0:
		return Key(v)
	case v.Is(heap.KindLatin1) && v.Len() > 0 && v.Latin1()[0]-'0' > 9:
		return Key(vm.intern(v))
	case v.IsString():
		if i, ok := vm.Text(v).arrayIndex(); ok {
			return IndexKey(i)
		}
		return Key(vm.intern(v))
	case v.IsSymbol():
		return Key(v)
	case v.IsObject():
		return vm.ToKey(vm.ToPrimitive(v, HintString))
	case v.IsNumber():
		if f := v.Float(); f >= 0 && f <= MaxIndex && f == math.Trunc(f) {
			return IndexKey(uint32(f))
		}
	}
	return vm.ToKey(vm.ToString(v))
}

// ToObject wraps a primitive. It throws for undefined and null.
func (vm *VM) ToObject(v Value) Value {
	switch {
	case v.IsObject():
		return v
	case v.IsNullish():
		panic(vm.TypeError("Cannot convert undefined or null to object"))
	case v.IsString():
		return vm.NewStringObject(vm.intrinsics[StringPrototype], v)
	}
	kind, prototype := wrapperOf(v)
	return vm.NewObjectOf(kind, vm.intrinsics[prototype], v)
}

// StrictEquals is the === operator.
func (vm *VM) StrictEquals(a, b Value) bool {
	switch {
	case a.IsNumber():
		return b.IsNumber() && a.Float() == b.Float()
	case a == b:
		return true
	case a.IsString():
		return b.IsString() && vm.stringsEqual(a, b)
	}
	return a.IsBigInt() && b.IsBigInt() && vm.BigInt(a).Cmp(vm.BigInt(b)) == 0
}

// SameValueZero is StrictEquals, except that NaN equals itself.
func (vm *VM) SameValueZero(a, b Value) bool {
	return vm.StrictEquals(a, b) || a.IsNumber() && b.IsNumber() && math.IsNaN(a.Float()) && math.IsNaN(b.Float())
}

// SameValue is Object.is.
func (vm *VM) SameValue(a, b Value) bool {
	if a.IsNumber() && b.IsNumber() {
		return Number(a.Float()) == Number(b.Float())
	}
	return vm.StrictEquals(a, b)
}

// Describe returns a short text for a message about v. It runs no script.
func (vm *VM) Describe(v Value) string {
	switch {
	case v.IsSymbol() && SymbolDescription(v) == Undefined:
		return "Symbol()"
	case v.IsSymbol():
		return "Symbol(" + vm.GoString(SymbolDescription(v)) + ")"
	case v.Is(KindArray):
		return "[object Array]"
	case v.IsCallable():
		return "function " + vm.FunctionName(v)
	case v.IsObject():
		return "#<" + vm.ClassName(v) + ">"
	}
	return vm.GoString(vm.ToString(v))
}

// ClassName returns the name that V8 gives an object in snapshots and
// messages, mostly that of its constructor. It runs no script and allocates nothing.
func (vm *VM) ClassName(o Value) string {
	if f := vm.shapeOf(o).cell.Slot(shapeConstructor); f != Undefined {
		if name := vm.FunctionName(f); name != "" {
			return name
		}
	}
	for p := o; p != Null; p = vm.shapeOf(p).prototype() {
		if tag := vm.peekOwn(p, vm.Names.SymbolToStringTag); tag.IsString() {
			return peekString(tag, maxName)
		}
		// A prototype's own constructor property names its instances, not itself.
		if f := vm.peekOwn(p, vm.Names.Constructor); p != o && f.IsCallable() && vm.FunctionName(f) != "" {
			return vm.FunctionName(f)
		}
	}
	return "Object"
}

const maxName = 1024

func (vm *VM) peekOwn(o Value, k Key) Value {
	if vm.shapeOf(o).flags&shapeLazy == 0 {
		if p := vm.findOwn(o, k); p.cell != 0 && p.attributes&Accessor == 0 {
			return p.value()
		}
	}
	return Undefined
}

// peekString returns the first units of a string without flattening it.
func peekString(s Value, limit int) string {
	for s.Kind() == heap.KindRope && (s.Slot(ropeSecond) == Undefined || s.Slot(ropeFirst).Len() >= limit) {
		s = s.Slot(ropeFirst)
	}
	n := min(s.Len(), limit)
	if s.Kind() != heap.KindRope {
		return leafText(s).Slice(0, n).String()
	}
	units := make([]uint16, n)
	eachLeaf(s, func(leaf Value, at int) bool {
		if t := leafText(leaf); at < n {
			t.Slice(0, min(t.Len(), n-at)).copyToWide(units[at:])
		}
		return true
	})
	return Text{Wide: units}.String()
}
