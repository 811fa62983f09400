package heap

import "math"

// Value is any JavaScript value in one word. The zero Value is undefined.
//
//	0 … 7                     undefined, null, false, true and the hole
//	8 … 2^48-1                the address of a cell
//	2^49 … 0xFFFA_0000…       a float64, its bits plus 2^49
//	0xFFFF_FFFF_xxxx_xxxx     an int32
//
// Addresses carry no tag, so that reading a slot is one load. The predicates
// are kept tiny because Go inlines very little into the interpreter's loop.
type Value uint64

// The values that are neither numbers nor cells.
const (
	Undefined Value = iota
	Null
	False
	True
	// Hole marks a missing element or a variable in its temporal dead zone.
	// Scripts never see it.
	Hole
)

// The encodings of numbers.
const (
	IntTag       Value = 0xFFFF_FFFF << 32
	DoubleOffset Value = 1 << 49
	NaN          Value = 0x7FF8<<48 + DoubleOffset
)

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Int32 returns the number i.
func Int32(i int32) Value { return Value(uint32(i)) | IntTag }

// Int returns the number nearest to i.
func Int(i int) Value {
	if int(int32(i)) == i {
		return Int32(int32(i))
	}
	return Double(float64(i))
}

// Double returns f without trying the int32 form. A NaN must come from
// arithmetic, since other NaNs may collide with tags; Number accepts any.
func Double(f float64) Value { return Value(math.Float64bits(f)) + DoubleOffset }

// Number returns f, as an int32 where that is exact.
func Number(f float64) Value {
	if i := int32(f); math.Float64bits(float64(i)) == math.Float64bits(f) {
		return Int32(i)
	}
	if f != f {
		return NaN
	}
	return Double(f)
}

// IsInt reports whether v is a number in int32 form. A whole number may also be a double.
func (v Value) IsInt() bool { return int64(v)>>32 == -1 }

// IsNumber reports whether v is a number in either form.
func (v Value) IsNumber() bool { return v>>49 != 0 }

// IsCell reports whether v is the address of a cell.
func (v Value) IsCell() bool { return (v-8)>>48 == 0 }

// IsNullish reports whether v is undefined or null.
func (v Value) IsNullish() bool { return v <= Null }

// IsBool reports whether v is true or false.
func (v Value) IsBool() bool { return v|1 == True }

// Int returns the number of a value for which IsInt holds.
func (v Value) Int() int { return int(int32(v)) }

// Double returns the number of a value for which IsNumber holds and IsInt does not.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v - DoubleOffset)) }

// Float returns the number of a value for which IsNumber holds.
func (v Value) Float() float64 {
	if v.IsInt() {
		return float64(int32(v))
	}
	return v.Double()
}

// Is reports whether v is a cell of kind k.
func (v Value) Is(k Kind) bool { return v.IsCell() && v.Kind() == k }

// IsString reports whether v is a string in any of its forms.
func (v Value) IsString() bool { return v.IsCell() && v.Kind()-KindLatin1 <= KindSlice-KindLatin1 }

// IsSymbol reports whether v is a symbol.
func (v Value) IsSymbol() bool { return v.Is(KindSymbol) }

// IsBigInt reports whether v is a BigInt.
func (v Value) IsBigInt() bool { return v.Is(KindBigInt) }

// IsObject reports whether v is an object, functions included.
func (v Value) IsObject() bool { return v.IsCell() && v.Kind() >= FirstObjectKind }

// IsCallable reports whether v is a function.
func (v Value) IsCallable() bool { return v.IsCell() && v.Kind() >= FirstCallableKind }
