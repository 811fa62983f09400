package heap

import "unsafe"

// Kind says how a cell is laid out.
type Kind uint8

// The kinds that the collector tells apart. Its client numbers further kinds
// from FirstRecordKind, FirstObjectKind and FirstCallableKind; to the
// collector those are all plain rows of values.
const (
	kindFree      Kind = iota // an unused cell of the old space
	kindForwarded             // a moved cell; word 1 is its new address

	KindLatin1 // length and hash, then one byte for each character
	KindUTF16  // length and hash, then two bytes for each character
	KindRope   // length and hash, first, second
	KindSlice  // length and hash, parent, offset
	KindSymbol
	KindBigInt   // an index into the side table
	KindExternal // an index into the side table

	KindWeakCell  // see WeakTarget
	KindWeakTable // a hash table whose entries are ephemerons; see TableCount
	KindTable     // the same layout, held strongly
	KindList      // length, then that many values

	FirstRecordKind   Kind = 16
	FirstObjectKind   Kind = 48
	FirstCallableKind Kind = 240
)

// The slots of a weak cell. When the target dies it becomes undefined, and a
// cell that has a registry is queued for TakeCleared.
const (
	WeakTarget = iota
	WeakToken  // weak too
	WeakHoldings
	WeakRegistry
	WeakCellSlots
)

// The items of a hash table: these fields, the buckets, and then entries of
// TableStride items that begin with key and value. A deleted key is Hole.
const (
	TableCount   = iota // live entries
	TableUsed           // entries, the deleted ones included
	TableBuckets        // how many buckets there are
	TableNext           // the table that replaced this one
	TableFields

	TableStride = 3
)

// Header is the start of every cell. Slots follow it.
type Header struct {
	// Shape has the Kind in its low byte and the hidden class above, so that
	// an inline cache checks both with one comparison.
	Shape uint32
	Used  uint16 // the epoch of the last use; 0 is never
	Flags Flags
	Words uint8  // the size, header included; 0 if it follows from Len
	Site  uint32 // where the cell was allocated, in the client's terms
	ID    uint32 // 0 until someone asks
}

// Flags are the bits of a Header.
type Flags uint8

// The collector owns the first flags; the last two are the client's.
const (
	flagColour Flags = 1 << iota // equal to Heap.black when marked
	// FlagUnlogged is set on old cells that are not in the remembered set.
	FlagUnlogged
	// FlagPinned is set on cells that never move.
	FlagPinned
	flagEphemeronKey // values wait for this cell to be marked
	flagTraced       // Trace has numbered this cell
	FlagWatched
	FlagPrototype
)

// Sizes in the layout of a cell.
const (
	WordSize    = 8
	HeaderWords = 2
	// MaxSlots is the most that a cell without a length can have.
	MaxSlots = 255 - HeaderWords
)

// MakeHeader returns the first word of a new cell of the given size.
func MakeHeader(shape uint32, words int) uint64 {
	if words > 255 {
		words = 0
	}
	return uint64(shape) | uint64(words)<<56
}

// Header returns the header of the cell v.
func (v Value) Header() *Header { return (*Header)(unsafe.Add(nil, v)) }

// Kind returns the kind of the cell v.
func (v Value) Kind() Kind { return *(*Kind)(unsafe.Add(nil, v)) }

// Shape returns the kind and hidden class of the cell v.
func (v Value) Shape() uint32 { return *(*uint32)(unsafe.Add(nil, v)) }

// Class returns the number of the hidden class of the cell v, or 0.
func (v Value) Class() uint32 { return v.Shape() >> 8 }

// Slot returns slot i of the cell v.
func (v Value) Slot(i int) Value { return *(*Value)(unsafe.Add(nil, int(v)+16+i*8)) }

// Init sets a slot without the write barrier. That is right only for a value
// that is no cell, or for a cell allocated since the last collection.
func (v Value) Init(i int, x Value) { *(*Value)(unsafe.Add(nil, int(v)+16+i*8)) = x }

// Internal returns internal slot i of an object, which come after its
// properties and elements.
func (v Value) Internal(i int) Value { return *(*Value)(unsafe.Add(nil, int(v)+32+i*8)) }

// Len returns the length of a string or list.
func (v Value) Len() int { return int(*(*uint32)(unsafe.Add(nil, v+16))) }

// Item returns item i of a list, unchecked.
func (v Value) Item(i int) Value { return *(*Value)(unsafe.Add(nil, int(v)+24+i*8)) }

// Items returns the items of a list in place. Call Heap.Log before writing to them.
func (v Value) Items() []Value { return unsafe.Slice((*Value)(unsafe.Add(nil, v+24)), v.Len()) }

// Latin1 returns the characters of a KindLatin1 cell in place.
func (v Value) Latin1() []byte { return unsafe.Slice((*byte)(unsafe.Add(nil, v+24)), v.Len()) }

// UTF16 returns the characters of a KindUTF16 cell in place.
func (v Value) UTF16() []uint16 { return unsafe.Slice((*uint16)(unsafe.Add(nil, v+24)), v.Len()) }

// Words returns the size of the cell v.
func (v Value) Words() int {
	if n := v.Header().Words; n != 0 {
		return int(n)
	}
	return wordsFor(v.Kind(), v.Len())
}

func wordsFor(k Kind, length int) int {
	switch k {
	case KindLatin1:
		length = (length + 7) / 8
	case KindUTF16:
		length = (length + 3) / 4
	}
	return HeaderWords + 1 + length
}

// Slots returns every slot of v that may hold a value, in place.
func (v Value) Slots() []Value {
	if v.Kind() <= KindUTF16 {
		return nil
	}
	return Span(uintptr(v)+16, v.Words()-HeaderWords)
}

// Span returns the n words at an address outside Go's heap.
func Span(address uintptr, n int) []Value {
	return unsafe.Slice((*Value)(unsafe.Add(nil, address)), n)
}

func word(address uintptr) *Value { return (*Value)(unsafe.Add(nil, address)) }

// Entries returns the used entries of a hash table in place.
func (v Value) Entries() []Value {
	items := v.Items()
	first := TableFields + items[TableBuckets].Int()
	return items[first : first+items[TableUsed].Int()*TableStride]
}
