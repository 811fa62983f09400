package vm

import (
	"strconv"
	"unsafe"

	"github.com/heapscope/heapscope/engine/heap"
)

// MaxStringLength is V8's limit.
const MaxStringLength = 1<<29 - 24

// minIndirect is V8's shortest rope or slice. Shorter strings are copied.
const minIndirect = 13

// The slots of ropes, slices and symbols. Slot 0 of each has the hash in its high half.
const (
	ropeFirst         = 1
	ropeSecond        = 2 // undefined once ropeFirst is the whole text
	sliceParent       = 1 // flat
	sliceOffset       = 2
	symbolDescription = 1
	symbolPrivate     = 2
	symbolMethod      = 3 // of a private name: undefined for a field, else a function or an accessor
	symbolBrand       = 4 // of a private method
	symbolSlots       = 5
)

const noHash = 1<<32 - 1

func storedHash(v Value) *uint32 { return (*uint32)(unsafe.Add(nil, v+20)) }

// String returns a string with the text of s, which is UTF-8.
func (vm *VM) String(s string) Value { return vm.NewString(TextOf(s)) }

// GoString returns the text of a string as UTF-8.
func (vm *VM) GoString(s Value) string { return vm.Text(s).String() }

// EmptyString returns "".
func (vm *VM) EmptyString() Value { return vm.empty }

// NewString returns a string with a copy of t.
func (vm *VM) NewString(t Text) Value {
	switch len(t.Wide) {
	case 0:
		return vm.NewLatin1(t.Latin1)
	case 1:
		return vm.Character(t.Wide[0])
	}
	return vm.copyText(t, false)
}

func (vm *VM) copyText(t Text, pinned bool) Value {
	vm.CheckStringLength(t.Len())
	if t.fitsLatin1() {
		s := vm.Heap.NewSized(heap.KindLatin1, t.Len(), pinned)
		t.copyToLatin1(s.Latin1())
		return s
	}
	s := vm.Heap.NewSized(heap.KindUTF16, t.Len(), pinned)
	copy(s.UTF16(), t.Wide)
	return s
}

// CheckStringLength throws a RangeError if no string can be that long.
func (vm *VM) CheckStringLength(n int) {
	if n > MaxStringLength {
		panic(vm.RangeError("Invalid string length"))
	}
}

// Character returns the string of one code unit.
func (vm *VM) Character(c uint16) Value {
	if c > 0xFF {
		s := vm.Heap.NewSized(heap.KindUTF16, 1, false)
		s.UTF16()[0] = c
		return s
	}
	if vm.characters[c] == 0 {
		vm.characters[c] = vm.keep(vm.internText(Text{Latin1: []byte{byte(c)}}))
	}
	return vm.characters[c]
}

// Text returns the code units of a string in place, flattening it if it is a rope.
func (vm *VM) Text(s Value) Text {
	if chars, ok := Latin1(s); ok {
		return Text{Latin1: chars}
	}
	if s.Kind() == heap.KindRope {
		s = vm.flatten(s)
	}
	return leafText(s)
}

// Latin1 returns the characters of a string in place, if they lie together and take one byte each. That is
// the usual case, and it costs less than Text.
func Latin1(s Value) ([]byte, bool) {
	flat := s
	switch s.Kind() {
	case heap.KindSlice:
		flat = s.Slot(sliceParent)
		return unsafe.Slice((*byte)(unsafe.Add(nil, flat+24+Value(uint32(s.Slot(sliceOffset))))), s.Len()), flat.Kind() == heap.KindLatin1
	case heap.KindRope:
		if s.Slot(ropeSecond) == Undefined {
			flat = s.Slot(ropeFirst)
		}
	}
	return flat.Latin1(), flat.Kind() == heap.KindLatin1
}

// leafText is Text for a string that is no rope.
func leafText(s Value) Text {
	start, end := 0, s.Len()
	if s.Kind() == heap.KindSlice {
		start = s.Slot(sliceOffset).Int()
		s, end = s.Slot(sliceParent), start+end
	}
	if s.Kind() == heap.KindLatin1 {
		return Text{Latin1: s.Latin1()[start:end]}
	}
	return Text{Wide: s.UTF16()[start:end]}
}

// NewLatin1 returns a string with a copy of the characters.
func (vm *VM) NewLatin1(chars []byte) Value {
	switch len(chars) {
	case 0:
		return vm.empty
	case 1:
		return vm.Character(uint16(chars[0]))
	}
	vm.CheckStringLength(len(chars))
	s := vm.Heap.NewSized(heap.KindLatin1, len(chars), false)
	copy(s.Latin1(), chars)
	return s
}

func (vm *VM) flatten(rope Value) Value {
	if rope.Slot(ropeSecond) == Undefined {
		return rope.Slot(ropeFirst)
	}
	flat := vm.Heap.NewSized(heap.KindLatin1, rope.Len(), false)
	if !eachLeaf(rope, func(leaf Value, at int) bool {
		chars, ok := Latin1(leaf)
		copy(flat.Latin1()[at:], chars)
		return ok
	}) {
		flat = vm.Heap.NewSized(heap.KindUTF16, rope.Len(), false)
		eachLeaf(rope, func(leaf Value, at int) bool { leafText(leaf).copyToWide(flat.UTF16()[at:]); return true })
	}
	vm.Heap.Store(rope, ropeFirst, flat)
	rope.Init(ropeSecond, Undefined)
	return flat
}

// eachLeaf visits the pieces of a string from last to first, with their
// offsets, until visit returns false. Ropes mostly lean left, so in this
// order few pieces wait.
func eachLeaf(s Value, visit func(leaf Value, at int) bool) bool {
	waiting := make([]Value, 0, 32)
	for end := s.Len(); ; {
		for s.Kind() == heap.KindRope {
			first, second := s.Slot(ropeFirst), s.Slot(ropeSecond)
			if s = first; second != Undefined {
				waiting, s = append(waiting, first), second
			}
		}
		if end -= s.Len(); !visit(s, end) {
			return false
		}
		if len(waiting) == 0 {
			return true
		}
		s, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]
	}
}

// Concat returns a + b for two strings.
func (vm *VM) Concat(a, b Value) Value {
	m, n := a.Len(), b.Len()
	switch {
	case m == 0:
		return b
	case n == 0:
		return a
	case m+n >= minIndirect:
		vm.CheckStringLength(m + n)
		return vm.newCell(heap.KindRope, Int(m+n), a, b)
	case a.Kind() == heap.KindLatin1 && b.Kind() == heap.KindLatin1:
		s := vm.Heap.NewSized(heap.KindLatin1, m+n, false)
		copy(s.Latin1(), a.Latin1())
		copy(s.Latin1()[m:], b.Latin1())
		return s
	}
	s := vm.Heap.NewSized(heap.KindUTF16, m+n, false)
	leafText(a).copyToWide(s.UTF16())
	leafText(b).copyToWide(s.UTF16()[m:])
	return s
}

// Substring returns the units of s from start up to end. As in V8, a long
// result is a slice that keeps all of s alive.
func (vm *VM) Substring(s Value, start, end int) Value {
	if end-start == s.Len() {
		return s
	}
	if end-start < minIndirect {
		if chars, ok := Latin1(s); ok {
			return vm.NewLatin1(chars[start:end])
		}
		return vm.NewString(vm.Text(s).Slice(start, end))
	}
	offset := start
	switch s.Kind() {
	case heap.KindRope:
		s = vm.flatten(s)
	case heap.KindSlice:
		s, offset = s.Slot(sliceParent), start+s.Slot(sliceOffset).Int()
	}
	return vm.newCell(heap.KindSlice, Int(end-start), s, Int(offset))
}

func (vm *VM) stringHash(s Value) uint32 {
	if *storedHash(s) == noHash {
		*storedHash(s) = vm.Text(s).hash()
	}
	return *storedHash(s)
}

func isInterned(s Value) bool { return s.Header().Flags&heap.FlagPinned != 0 }

func (vm *VM) stringsEqual(a, b Value) bool {
	if a == b || a.Len() != b.Len() || isInterned(a) && isInterned(b) {
		return a == b
	}
	if a.Kind() == heap.KindLatin1 && b.Kind() == heap.KindLatin1 {
		return string(a.Latin1()) == string(b.Latin1())
	}
	return vm.Text(a).Equal(vm.Text(b))
}

// Key returns the key for a name that is written in Go source. It lives as
// long as the VM; for names that come from data, use TextKey or ToKey.
func (vm *VM) Key(name string) Key {
	k, ok := vm.keys[name]
	if !ok {
		k = vm.TextKey(TextOf(name))
		vm.keys[name] = Key(vm.keep(Value(k)))
	}
	return k
}

// TextKey returns the key that t spells.
func (vm *VM) TextKey(t Text) Key {
	if i, ok := t.arrayIndex(); ok {
		return IndexKey(i)
	}
	return Key(vm.internText(t))
}

// IntKey returns the key of any whole number.
func (vm *VM) IntKey(i int) Key {
	if uint(i) <= MaxIndex {
		return IndexKey(uint32(i))
	}
	return vm.TextKey(TextOf(strconv.Itoa(i)))
}

// KeyValue returns a key as scripts see it: a string or a symbol.
func (vm *VM) KeyValue(k Key) Value {
	if k.IsIndex() {
		return vm.intString(k.Index())
	}
	return Value(k)
}

// KeyString returns a key as it appears in messages.
func (vm *VM) KeyString(k Key) string {
	if k.isPrivate() {
		return vm.GoString(SymbolDescription(Value(k)))
	}
	return vm.Describe(vm.KeyValue(k))
}

func (vm *VM) intString(i int) Value {
	var digits [20]byte
	return vm.NewLatin1(strconv.AppendInt(digits[:0], int64(i), 10))
}

// NewSymbol returns a symbol whose description is a string or undefined. Key(symbol) is its key.
func (vm *VM) NewSymbol(description Value) Value {
	s := vm.Heap.NewPinned(heap.KindSymbol, symbolSlots)
	*storedHash(s) = mix(uint64(vm.Heap.ID(s))) | 1<<31
	s.Init(symbolDescription, description)
	return s
}

// SymbolDescription returns the description of a symbol: a string or undefined.
func SymbolDescription(symbol Value) Value { return symbol.Slot(symbolDescription) }

func (vm *VM) newPrivateName(description Value) Value {
	s := vm.NewSymbol(description)
	s.Init(symbolPrivate, True)
	return s
}

// NewStringObject returns a wrapper of the string s.
func (vm *VM) NewStringObject(prototype, s Value) Value {
	o := vm.NewObjectOf(KindStringObject, prototype, s)
	vm.Define(o, vm.Names.Length, Int(s.Len()), Fixed)
	return o
}

func stringObjectExotic() *Exotic {
	character := func(vm *VM, o Value, k Key) Descriptor {
		return DataDescriptor(vm.Character(vm.Text(o.Internal(0)).At(k.Index())), ReadOnly|DontDelete)
	}
	return &Exotic{
		Claims:         func(_ *VM, o Value, k Key) bool { return k.IsIndex() && k.Index() < o.Internal(0).Len() },
		GetOwnProperty: func(vm *VM, o Value, k Key) (Descriptor, bool) { return character(vm, o, k), true },
		DefineOwnProperty: func(vm *VM, o Value, k Key, d Descriptor) bool {
			return vm.IsCompatibleDescriptor(d, character(vm, o, k))
		},
		Delete: func(*VM, Value, Key) bool { return false },
		OwnKeys: func(vm *VM, o Value) []Key {
			return append(vm.indexKeys(o.Internal(0).Len()), vm.OrdinaryOwnKeys(o)...)
		},
	}
}
