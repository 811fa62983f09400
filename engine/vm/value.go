package vm

import "github.com/heapscope/heapscope/engine/heap"

// Value is any JavaScript value. See the package comment for how long one stays valid.
type Value = heap.Value

// Kind is the brand of a cell: which internal slots it has.
type Kind = heap.Kind

// The constant values.
const (
	Undefined = heap.Undefined
	Null      = heap.Null
	False     = heap.False
	True      = heap.True
	Hole      = heap.Hole
	NaN       = heap.NaN
)

// Bool returns True or False.
func Bool(b bool) Value { return heap.Bool(b) }

// Int returns the number i.
func Int(i int) Value { return heap.Int(i) }

// Number returns the number f.
func Number(f float64) Value { return heap.Number(f) }

// The cells that scripts never see.
const (
	KindRecord      Kind = heap.FirstRecordKind + iota // any slots; see NewRecord
	KindEnvironment                                    // a list: see environmentParent
	KindAccessor                                       // getter, setter
	KindShape                                          // see shapePrototype
	KindShared                                         // see sharedCode
	KindScript                                         // see scriptData
	KindReaction                                       // see reactionNext
	KindBox                                            // the value of an exported or global lexical variable
	KindModule                                         // see moduleData
)

// The kinds of object. The comments list the internal slots that this package reads.
const (
	KindObject          Kind = heap.FirstObjectKind + iota
	KindArray                // length
	KindArguments            //
	KindMappedArguments      // environment, map
	KindError
	KindBooleanObject // the primitive, as in the next four
	KindNumberObject
	KindStringObject
	KindSymbolObject
	KindBigIntObject
	KindDate
	KindRegExp // source
	KindMap    // table, as in the next three
	KindSet
	KindWeakMap
	KindWeakSet
	KindWeakRef              // weak cell
	KindFinalizationRegistry // callback, table
	KindPromise              // see promiseState
	KindArrayBuffer          // see BufferData
	KindDataView             // see ViewBuffer, as for the typed arrays
	KindInt8Array
	KindUint8Array
	KindUint8ClampedArray
	KindInt16Array
	KindUint16Array
	KindInt32Array
	KindUint32Array
	KindFloat16Array
	KindFloat32Array
	KindFloat64Array
	KindBigInt64Array
	KindBigUint64Array
	KindProxy     // target, handler
	KindNamespace // module
	KindGenerator // see coroutineFunction, as for the next two
	KindAsyncGenerator
	KindAsyncCall
	KindAsyncFromSyncIterator
	KindArrayIterator // see IteratorTarget, as for the next two
	KindMapIterator
	KindSetIterator
	KindStringIterator
	KindRegExpStringIterator
	KindIteratorHelper
	KindIteratorWrapper
	// FirstFreeKind and those after it, below heap.FirstCallableKind, are for other packages.
	FirstFreeKind
)

// The kinds of function.
const (
	KindFunction      Kind = heap.FirstCallableKind + iota // see functionEnvironment
	KindClass                                              // the same, and functionFields
	KindNative                                             // the same, then what it captured
	KindBound                                              // target, this, a list of arguments
	KindCallableProxy                                      // target, handler
)

// The slots that every object starts with. Internal slots follow, then the in-object properties.
const (
	slotProperties = iota // undefined, a list of the properties that did not fit, or a dictionary
	slotElements          // a list, with holes from the length on
	objectSlots
)

// Key is a property key: an array index, an interned string or a symbol. Keys
// are equal exactly when they name the same property, and they never move.
type Key Value

// MaxIndex is the greatest array index.
const MaxIndex = 1<<32 - 2

// IndexKey returns the key of an index up to MaxIndex. See also VM.IntKey.
func IndexKey(i uint32) Key { return Key(Value(i) | heap.IntTag) }

// IsIndex reports whether k is an array index.
func (k Key) IsIndex() bool { return Value(k).IsInt() }

// Index returns the index of a key for which IsIndex holds.
func (k Key) Index() int { return int(uint32(k)) }

// IsSymbol reports whether k is a symbol.
func (k Key) IsSymbol() bool { return Value(k).IsSymbol() }

func (k Key) isPrivate() bool { return k.IsSymbol() && Value(k).Slot(symbolPrivate) == True }

// Attributes describe a property. An ordinary one has none.
type Attributes uint8

// The attributes of a property.
const (
	ReadOnly Attributes = 1 << iota
	DontEnum
	DontDelete
	Accessor

	// Fixed is a data property that cannot be changed, listed or deleted.
	Fixed = ReadOnly | DontEnum | DontDelete
)

// Fields says which parts of a Descriptor are present.
type Fields uint8

// The parts of a Descriptor. The first three match the attributes that they govern.
const (
	HasWritable Fields = 1 << iota
	HasEnumerable
	HasConfigurable
	HasValue
	HasGetter
	HasSetter
)

// Descriptor is a property descriptor.
type Descriptor struct {
	Value, Getter, Setter Value
	// Attributes is read only where Has says so; its Accessor bit is never read.
	Attributes Attributes
	Has        Fields
}

// DataDescriptor returns a complete descriptor of a data property.
func DataDescriptor(v Value, a Attributes) Descriptor {
	return Descriptor{Value: v, Attributes: a, Has: HasValue | HasWritable | HasEnumerable | HasConfigurable}
}

// AccessorDescriptor returns a complete descriptor of an accessor property.
func AccessorDescriptor(getter, setter Value, a Attributes) Descriptor {
	return Descriptor{Getter: getter, Setter: setter, Attributes: a, Has: HasGetter | HasSetter | HasEnumerable | HasConfigurable}
}

// IsAccessor reports whether d has a getter or a setter field.
func (d Descriptor) IsAccessor() bool { return d.Has&(HasGetter|HasSetter) != 0 }

// IsData reports whether d has a value or a writable field.
func (d Descriptor) IsData() bool { return d.Has&(HasValue|HasWritable) != 0 }

// Writable reports whether d has writable: true.
func (d Descriptor) Writable() bool { return d.Has&HasWritable != 0 && d.Attributes&ReadOnly == 0 }

// Enumerable reports whether d has enumerable: true.
func (d Descriptor) Enumerable() bool { return d.Has&HasEnumerable != 0 && d.Attributes&DontEnum == 0 }

// Configurable reports whether d has configurable: true.
func (d Descriptor) Configurable() bool {
	return d.Has&HasConfigurable != 0 && d.Attributes&DontDelete == 0
}
