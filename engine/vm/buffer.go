package vm

import (
	"encoding/binary"
	"math"
	"math/big"
	"unsafe"

	"github.com/heapscope/heapscope/engine/number"
)

// The internal slots of an ArrayBuffer.
const (
	BufferData      = iota // the cell that owns the bytes, or undefined once detached
	BufferMaxLength        // undefined unless it is resizable
	bufferAddress
	bufferLength // a plain number of bytes, with the top bit set
)

// The internal slots of a typed array or a DataView.
const (
	ViewBuffer = iota
	ViewOffset // in bytes
	ViewCount  // elements, or undefined if it follows the buffer's length
)

// NewBuffer returns an ArrayBuffer of n zero bytes. It throws if they would not fit in the heap.
func (vm *VM) NewBuffer(prototype Value, n int, maxLength Value) Value {
	if n > vm.Heap.Limit() {
		panic(vm.RangeError("Array buffer allocation failed"))
	}
	b := vm.NewObjectOf(KindArrayBuffer, prototype, vm.NewExternal(nil, n), maxLength, Undefined, Undefined)
	vm.SetBufferBytes(b, make([]byte, n))
	return b
}

// BufferBytes returns the bytes of an ArrayBuffer in place; none if it is detached.
func BufferBytes(b Value) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, b.Internal(bufferAddress))), b.Internal(bufferLength)<<1>>1)
}

// SetBufferBytes replaces the bytes of an ArrayBuffer that is not detached.
func (vm *VM) SetBufferBytes(b Value, data []byte) {
	vm.Heap.SetExternal(b.Internal(BufferData), data, cap(data))
	b.Init(objectSlots+bufferAddress, Value(uintptr(unsafe.Pointer(unsafe.SliceData(data)))))
	b.Init(objectSlots+bufferLength, Value(len(data))|1<<63)
}

// Detach takes the bytes away from an ArrayBuffer.
func (vm *VM) Detach(b Value) {
	if !IsDetached(b) {
		vm.SetBufferBytes(b, nil)
		b.Init(objectSlots+BufferData, Undefined)
	}
}

// IsDetached reports whether an ArrayBuffer has lost its bytes.
func IsDetached(b Value) bool { return b.Internal(BufferData) == Undefined }

// IsTypedArray reports whether v is a typed array.
func IsTypedArray(v Value) bool {
	return v.IsCell() && v.Kind()-KindInt8Array <= KindBigUint64Array-KindInt8Array
}

// ElementSize returns the bytes in an element of a typed array or DataView of that kind.
func ElementSize(k Kind) int {
	return int("\x01\x01\x01\x01\x02\x02\x04\x04\x02\x04\x08\x08\x08"[k-KindDataView])
}

// ViewBytes returns the bytes of a typed array or DataView in place, or false
// if it is detached or out of bounds.
func ViewBytes(view Value) ([]byte, bool) {
	buffer, offset, size := view.Internal(ViewBuffer), int(view.Internal(ViewOffset).Float()), ElementSize(view.Kind())
	data := BufferBytes(buffer)
	n := (len(data) - offset) / size * size
	if count := view.Internal(ViewCount); count != Undefined {
		n = int(count.Float()) * size
	}
	if IsDetached(buffer) || offset > len(data) || offset+n > len(data) {
		return nil, false
	}
	return data[offset : offset+n], true
}

// ViewLength returns the number of elements of a typed array or DataView; 0 if it is out of bounds.
func ViewLength(view Value) int {
	data, _ := ViewBytes(view)
	return len(data) / ElementSize(view.Kind())
}

// RequireViewLength is ViewLength, but throws if the view is detached or out of bounds.
func (vm *VM) RequireViewLength(view Value) int {
	if _, ok := ViewBytes(view); !ok {
		panic(vm.TypeError("Cannot perform this operation on a detached or out-of-bounds ArrayBuffer"))
	}
	return ViewLength(view)
}

// DecodeElement reads a little-endian element of a kind of typed array.
func (vm *VM) DecodeElement(k Kind, b []byte) Value {
	le := binary.LittleEndian
	switch k {
	case KindInt8Array:
		return Int(int(int8(b[0])))
	case KindUint8Array, KindUint8ClampedArray:
		return Int(int(b[0]))
	case KindInt16Array:
		return Int(int(int16(le.Uint16(b))))
	case KindUint16Array:
		return Int(int(le.Uint16(b)))
	case KindInt32Array:
		return Int(int(int32(le.Uint32(b))))
	case KindUint32Array:
		return Int(int(le.Uint32(b)))
	case KindFloat16Array:
		return Number(FromFloat16(le.Uint16(b)))
	case KindFloat32Array:
		return Number(float64(math.Float32frombits(le.Uint32(b))))
	case KindFloat64Array:
		return Number(math.Float64frombits(le.Uint64(b)))
	case KindBigInt64Array:
		return vm.NewBigInt(big.NewInt(int64(le.Uint64(b))))
	}
	return vm.NewBigInt(new(big.Int).SetUint64(le.Uint64(b)))
}

// ElementBits converts v for a kind of typed array, which may run a script.
func (vm *VM) ElementBits(k Kind, v Value) uint64 {
	switch k {
	case KindUint8ClampedArray:
		if f := vm.ToNumber(v); f > 0 {
			return uint64(math.RoundToEven(min(f, 255)))
		}
		return 0
	case KindFloat16Array:
		return uint64(ToFloat16(vm.ToNumber(v)))
	case KindFloat32Array:
		return uint64(math.Float32bits(float32(vm.ToNumber(v))))
	case KindFloat64Array:
		return math.Float64bits(vm.ToNumber(v))
	case KindBigInt64Array, KindBigUint64Array:
		return new(big.Int).And(vm.ToBigInt(v), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	return uint64(vm.ToUint32(v))
}

// EncodeElement writes the result of ElementBits in little-endian order.
func EncodeElement(k Kind, b []byte, bits uint64) {
	for i := range ElementSize(k) {
		b[i] = byte(bits >> (8 * i))
	}
}

// ToFloat16 returns the bits of the half-precision number nearest to f.
func ToFloat16(f float64) uint16 {
	sign := uint16(math.Float64bits(f)>>48) & 0x8000
	switch f = math.Abs(f); {
	case f != f:
		return 0x7E00
	case f >= 65520:
		return sign | 0x7C00
	case f < 0x1p-14:
		return sign | uint16(math.RoundToEven(f*0x1p24))
	}
	fraction, exponent := math.Frexp(f)
	return sign | uint16((exponent+13)<<10+int(math.RoundToEven(fraction*2048)))
}

// FromFloat16 returns the half-precision number with the given bits.
func FromFloat16(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// element returns the bytes of a typed array from an element on, or nil if there is no such element.
func element(a Value, k Key) []byte {
	if data, _ := ViewBytes(a); k.IsIndex() && k.Index()*ElementSize(a.Kind()) < len(data) {
		return data[k.Index()*ElementSize(a.Kind()):]
	}
	return nil
}

func (vm *VM) setElement(a Value, k Key, v Value) {
	bits := vm.ElementBits(a.Kind(), v)
	if b := element(a, k); b != nil {
		EncodeElement(a.Kind(), b, bits)
	}
}

// isNumericKey is CanonicalNumericIndexString.
func isNumericKey(vm *VM, _ Value, k Key) bool {
	if k.IsIndex() || k.IsSymbol() || Value(k).Len() == 0 {
		return k.IsIndex()
	}
	if c := vm.Text(Value(k)).At(0); c != '-' && c != 'I' && c != 'N' && c-'0' > 9 {
		return false
	}
	text := vm.GoString(Value(k))
	return text == "-0" || number.Format(number.Parse(text)) == text
}

func typedArrayExotic() *Exotic {
	get := func(vm *VM, a Value, k Key, _ Value) Value {
		if b := element(a, k); b != nil {
			return vm.DecodeElement(a.Kind(), b)
		}
		return Undefined
	}
	return &Exotic{
		Claims: isNumericKey,
		Get:    get,
		Has:    func(_ *VM, a Value, k Key) bool { return element(a, k) != nil },
		Delete: func(_ *VM, a Value, k Key) bool { return element(a, k) == nil },
		GetOwnProperty: func(vm *VM, a Value, k Key) (Descriptor, bool) {
			v := get(vm, a, k, a)
			return DataDescriptor(v, 0), v != Undefined
		},
		DefineOwnProperty: func(vm *VM, a Value, k Key, d Descriptor) bool {
			if element(a, k) == nil || d.IsAccessor() || d.Attributes&Attributes(d.Has)&Fixed != 0 {
				return false
			}
			if d.Has&HasValue != 0 {
				vm.setElement(a, k, d.Value)
			}
			return true
		},
		Set: func(vm *VM, a Value, k Key, v, receiver Value) bool {
			if a == receiver {
				vm.setElement(a, k, v)
				return true
			}
			return element(a, k) == nil || vm.SetOnReceiver(receiver, k, v)
		},
		OwnKeys: func(vm *VM, a Value) []Key { return append(vm.indexKeys(ViewLength(a)), vm.OrdinaryOwnKeys(a)...) },
		PreventExtensions: func(vm *VM, a Value) bool {
			return a.Internal(ViewBuffer).Internal(BufferMaxLength) == Undefined && vm.OrdinaryPreventExtensions(a)
		},
	}
}

func (vm *VM) indexKeys(n int) []Key {
	vm.CheckListLength(n)
	keys := make([]Key, n)
	for i := range keys {
		keys[i] = IndexKey(uint32(i))
	}
	return keys
}
