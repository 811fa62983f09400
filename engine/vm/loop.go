package vm

import (
	"unsafe"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// Byte offsets in cells.
const (
	offsetProperties  = 16 + 8*slotProperties
	offsetElements    = 16 + 8*slotElements
	offsetInternal    = 16 + 8*objectSlots
	offsetItems       = 24
	offsetParent      = offsetItems
	offsetVariables   = offsetParent + 8
	offsetEnvironment = offsetInternal + 8*functionEnvironment
	offsetCode        = offsetInternal + 8*functionCode
	offsetExtra       = offsetInternal + 8*functionExtra
)

func cell(v Value, offset uintptr) *Value { return (*Value)(unsafe.Add(nil, uintptr(v)+offset)) }
func word(address uintptr) *Value         { return (*Value)(unsafe.Add(nil, address)) }
func reg(fp uintptr, r uint16) *Value     { return (*Value)(unsafe.Add(nil, fp+uintptr(r)*8)) }
func isStringKind(k Kind) bool            { return k-heap.KindLatin1 <= heap.KindSlice-heap.KindLatin1 }

// An exit says why runFast has returned.
type exit uint8

const (
	exitSlow        exit = iota // the instruction at vm.pc, not yet begun, needs more than the common case
	exitNative                  // it calls a native function
	exitAccessor                // it calls an accessor that is not bytecode, whose frame is at vm.sp
	exitInterrupted             // a jump has noticed an interrupt
)

// runFast interprets for as long as instructions meet their common cases.
//
// It is one long function that calls nothing, because Go saves no register
// across a call: with a single call in it, every instruction would store and
// reload the machine's state. Go inlines only the tiniest functions into one
// of this size, and TestFastLoopCallsNothing checks that all here are. Logic
// that several instructions share follows the switch, under labels. No case
// falls out of the switch, as Go would load constants on each way into the block after it.
func (vm *VM) runFast() exit {
	fp, pc := vm.fp, vm.pc
	var (
		in      *instruction
		x, y, o Value
		f, g    float64
		e       *cacheEntry
		n, p    uintptr
	)
next:
	in = at(pc)
	switch in.op {
	case compile.Move:
		pc += 8
		*reg(fp, in.a) = *reg(fp, in.b)
		goto next
	case compile.Const:
		*reg(fp, in.a) = in.k
		pc += 16
		goto next

	case compile.Add:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		goto add
	case compile.AddK:
		x, y, pc = *reg(fp, in.b), in.k, pc+16
		goto add
	case compile.Sub:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		goto subtract
	case compile.SubK:
		x, y, pc = *reg(fp, in.b), in.k, pc+16
		goto subtract
	case compile.Mul:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		goto multiply
	case compile.MulK:
		x, y, pc = *reg(fp, in.b), in.k, pc+16
		goto multiply
	case compile.Div:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		if !x.IsNumber() || !y.IsNumber() {
			goto slow
		}
		if f = x.Double(); x.IsInt() {
			f = float64(int32(x))
		}
		if g = y.Double(); y.IsInt() {
			g = float64(int32(y))
		}
		if f /= g; (x & y).IsInt() && f != 0 && float64(int32(f)) == f {
			*reg(fp, in.a) = heap.Int32(int32(f))
		} else {
			*reg(fp, in.a) = heap.Double(f)
		}
		goto next
	case compile.Mod:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		if n = uintptr(x.Int()); !x.IsInt() {
			// Hashes and generators of random numbers take remainders of large whole numbers.
			if f = x.Double(); !x.IsNumber() || !(f > 0 && f < 0x1p62) || float64(int64(f)) != f {
				goto slow
			}
			n = uintptr(int64(f))
		}
		if !y.IsInt() || int(n) < 0 || int32(y) <= 0 {
			goto slow
		}
		*reg(fp, in.a) = Value(n%max(uintptr(uint32(y)), 1)) | heap.IntTag
		goto next
	case compile.And:
		if x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8; !(x & y).IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = x & y
		goto next
	case compile.AndK:
		if x, y, pc = *reg(fp, in.b), in.k, pc+16; !x.IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = x & y
		goto next
	case compile.Or:
		if x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8; !(x & y).IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = x | y
		goto next
	case compile.OrK:
		if x, y, pc = *reg(fp, in.b), in.k, pc+16; !x.IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = x | y
		goto next
	case compile.Xor, compile.Shl, compile.Sar, compile.Shr:
		x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		goto bitwise
	case compile.ShlK:
		if x, y, pc = *reg(fp, in.b), in.k, pc+16; !x.IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = heap.Int32(int32(x) << (y & 31))
		goto next
	case compile.SarK:
		if x, y, pc = *reg(fp, in.b), in.k, pc+16; !x.IsInt() {
			goto bitwise
		}
		*reg(fp, in.a) = heap.Int32(int32(x) >> (y & 31))
		goto next
	case compile.ShrK:
		x, y, pc = *reg(fp, in.b), in.k, pc+16
		goto bitwise
	case compile.Increment:
		x, pc = *reg(fp, in.b), pc+8
		i := x.Int() + in.d()
		if !x.IsInt() || i != int(int32(i)) {
			if y = heap.Int32(int32(in.d())); x.IsNumber() {
				goto add
			}
			goto slow
		}
		*reg(fp, in.a) = heap.Int32(int32(i))
		goto next
	case compile.PostIncrement:
		x, pc = *reg(fp, in.b), pc+8
		i := x.Int() + in.d()
		if !x.IsInt() || i != int(int32(i)) {
			goto slow
		}
		*reg(fp, in.a), *reg(fp, in.b) = x, heap.Int32(int32(i))
		goto next
	case compile.Negate:
		x, y, pc = *reg(fp, in.b), heap.IntTag|0xFFFFFFFF, pc+8
		goto multiply
	case compile.Complement:
		if x, pc = *reg(fp, in.b), pc+8; !x.IsInt() {
			goto slow
		}
		*reg(fp, in.a) = x ^ 0xFFFFFFFF
		goto next
	case compile.ToNumber:
		if x, pc = *reg(fp, in.b), pc+8; !x.IsNumber() {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.ToString:
		if x, pc = *reg(fp, in.b), pc+8; !x.IsCell() || !isStringKind(x.Kind()) {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.ToKey:
		if x, pc = *reg(fp, in.b), pc+8; *reg(fp, in.c) <= Null || !x.IsNumber() && (!x.IsCell() || x.Kind() > heap.KindSymbol) {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.InstanceOf:
		if x, y, pc = *reg(fp, in.b), *reg(fp, in.c), pc+24; !y.IsCell() || y.Shape() != in.cache().guard {
			goto slow
		}
		y, o = *cell(*cell(y, offsetProperties), in.where), False
		if !y.IsCell() || y.Kind() < heap.FirstObjectKind {
			goto slow
		}
		for x.IsCell() && x.Kind() >= heap.FirstObjectKind {
			if x.Kind() == KindProxy || x.Kind() == KindCallableProxy {
				goto slow
			}
			if x = (*(**shape)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(vm.shapes)), x.Shape()>>8*8))).cell.Slot(shapePrototype); x == y {
				o = True
				break
			}
		}
		*reg(fp, in.a) = o
		goto next

	case compile.Jump:
		goto jump
	case compile.JumpTrue:
		if x, pc = *reg(fp, in.a), pc+8; x == True {
			goto jump
		} else if x > False {
			goto truthy
		}
		goto next
	case compile.JumpFalse:
		if x, pc = *reg(fp, in.a), pc+8; x <= False {
			goto jump
		} else if x != True {
			goto truthy
		}
		goto next
	case compile.JumpNullish:
		pc += 8
		if *reg(fp, in.a) <= Null {
			goto jump
		}
		goto next
	case compile.JumpNotNullish:
		pc += 8
		if *reg(fp, in.a) > Null {
			goto jump
		}
		goto next
	case compile.JumpIs:
		if pc += 16; *reg(fp, in.a) == in.k {
			goto jump
		}
		goto next
	case compile.JumpIsNot:
		if pc += 16; *reg(fp, in.a) != in.k {
			goto jump
		}
		goto next
	case compile.JumpType, compile.JumpNotType, compile.TypeOf:
		if x, pc = *reg(fp, in.a), pc+8; in.op == compile.TypeOf {
			x = *reg(fp, in.b)
		}
		t := compile.TypeNumber
		if x.IsCell() {
			t = vm.typeOfKind[x.Kind()]
		} else if !x.IsNumber() {
			t = vm.typeOfConstant[x&3]
		}
		if in.op == compile.TypeOf {
			*reg(fp, in.a) = Value(vm.Names.types[t%compile.TypeCount])
		} else if (t == compile.Type(in.b)) == (in.op == compile.JumpType) {
			goto jump
		}
		goto next
	case compile.JumpSame:
		x, y, n, pc = *reg(fp, in.a), *reg(fp, in.b), 1, pc+8
		goto same
	case compile.JumpNotSame:
		x, y, n, pc = *reg(fp, in.a), *reg(fp, in.b), 0, pc+8
		goto same
	case compile.JumpSameK:
		x, y, n, pc = *reg(fp, in.a), in.k, 1, pc+16
		goto same
	case compile.JumpNotSameK:
		x, y, n, pc = *reg(fp, in.a), in.k, 0, pc+16
		goto same
	case compile.JumpEqual:
		x, y, n, pc = *reg(fp, in.a), *reg(fp, in.b), 1, pc+8
		goto equal
	case compile.JumpNotEqual:
		x, y, n, pc = *reg(fp, in.a), *reg(fp, in.b), 0, pc+8
		goto equal
	case compile.JumpEqualK:
		x, y, n, pc = *reg(fp, in.a), in.k, 1, pc+16
		goto equal
	case compile.JumpNotEqualK:
		x, y, n, pc = *reg(fp, in.a), in.k, 0, pc+16
		goto equal
	// These pairs differ only for NaN, which is left to runSlow.
	case compile.JumpLess, compile.JumpNotGreaterEqual:
		x, y, pc = *reg(fp, in.a), *reg(fp, in.b), pc+8
		goto less
	case compile.JumpGreater, compile.JumpNotLessEqual:
		y, x, pc = *reg(fp, in.a), *reg(fp, in.b), pc+8
		goto less
	case compile.JumpLessEqual, compile.JumpNotGreater:
		x, y, pc = *reg(fp, in.a), *reg(fp, in.b), pc+8
		goto lessEqual
	case compile.JumpGreaterEqual, compile.JumpNotLess:
		y, x, pc = *reg(fp, in.a), *reg(fp, in.b), pc+8
		goto lessEqual
	case compile.JumpLessK, compile.JumpNotGreaterEqualK:
		x, y, pc = *reg(fp, in.a), in.k, pc+16
		goto less
	case compile.JumpGreaterK, compile.JumpNotLessEqualK:
		y, x, pc = *reg(fp, in.a), in.k, pc+16
		goto less
	case compile.JumpLessEqualK, compile.JumpNotGreaterK:
		x, y, pc = *reg(fp, in.a), in.k, pc+16
		goto lessEqual
	case compile.JumpGreaterEqualK, compile.JumpNotLessK:
		y, x, pc = *reg(fp, in.a), in.k, pc+16
		goto lessEqual

	case compile.NewEnvironment:
		n, p, pc = uintptr(in.k)*8+offsetVariables, vm.Heap.Top, pc+16
		if p+n > vm.Heap.Budget || n > 255*8 {
			goto slow
		}
		if x = *reg(fp, in.b); in.b == frameCallee {
			x = *cell(x, offsetEnvironment)
		}
		*word(p), *word(p + 16), *word(p + offsetParent) = Value(KindEnvironment)|Value(n)<<53, (in.k+1)|heap.IntTag, x
		for i := uintptr(offsetVariables); i < n; i += 8 {
			*word(p + i) = Undefined
		}
		goto allocated
	case compile.GetVariable:
		if x, pc = *cell(*reg(fp, in.b), uintptr(offsetVariables+in.d()*8)), pc+8; x == Hole {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.SetVariable:
		o, y, pc = *reg(fp, in.b), *reg(fp, in.a), pc+8
		*cell(o, uintptr(offsetVariables+in.d()*8)) = y
		goto stored
	case compile.GetOuter:
		o, pc = *cell(*word(fp), offsetEnvironment), pc+8
		for hops := in.b; hops != 0; hops-- {
			o = *cell(o, offsetParent)
		}
		if x = *cell(o, uintptr(offsetVariables+in.d()*8)); x == Hole {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.SetOuter:
		o, y, pc = *cell(*word(fp), offsetEnvironment), *reg(fp, in.a), pc+8
		for hops := in.b; hops != 0; hops-- {
			o = *cell(o, offsetParent)
		}
		*cell(o, uintptr(offsetVariables+in.d()*8)) = y
		goto stored
	case compile.CheckHole:
		if pc += 16; *reg(fp, in.a) == Hole {
			goto slow
		}
		goto next
	case compile.GetBox:
		if x, pc = reg(fp, in.b).Slot(0), pc+16; x == Hole {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.GetGlobal:
		if pc += 24; in.cache().guard == 0 {
			goto slow
		}
		*reg(fp, in.a) = *word(in.where)
		goto next
	case compile.SetGlobal:
		if pc += 24; in.cache().guard == 0 {
			goto slow
		}
		o, y = Value(in.where), *reg(fp, in.a)
		*cell(o, uintptr(in.cache().how)) = y
		goto stored

	case opGetOwnMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetOwn:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() || o.Shape() != in.cache().guard {
			goto slow
		}
		o.Header().Used = vm.epoch
		*reg(fp, in.a) = *cell(o, in.where)
		goto next
	case opGetOverflowMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetOverflow:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() || o.Shape() != in.cache().guard {
			goto slow
		}
		o.Header().Used = vm.epoch
		*reg(fp, in.a) = *cell(*cell(o, offsetProperties), in.where)
		goto next
	case opGetInheritedMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetInherited:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() || o.Shape() != in.cache().guard {
			goto slow
		}
		o.Header().Used = vm.epoch
		*reg(fp, in.a) = *word(in.where)
		goto next
	case opGetOfStringMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetOfString:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() || !isStringKind(o.Kind()) || in.cache().guard == 0 {
			goto slow
		}
		*reg(fp, in.a) = *word(in.where)
		goto next
	case compile.GetLength:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() {
			goto slow
		}
		if o.Kind() == KindArray {
			o.Header().Used = vm.epoch
			*reg(fp, in.a) = *cell(o, offsetInternal+8*arrayLength)
		} else if isStringKind(o.Kind()) {
			*reg(fp, in.a) = Value(o.Len()) | heap.IntTag
		} else if in.k != 0 {
			goto polymorphic
		} else {
			goto slow
		}
		goto next
	case opGetPolymorphicMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetPolymorphic:
		if o, pc = *reg(fp, in.b), pc+24; !o.IsCell() {
			goto slow
		}
		goto polymorphic
	case opGetSharedMethod:
		*reg(fp+8, in.a) = *reg(fp, in.b)
		fallthrough
	case opGetShared:
		o, x, pc = *reg(fp, in.b), Value(in.site().key), pc+24
		in.site().misses++
		goto sharedLoad
	case compile.GetPrivate, compile.GetSuper:
		o, x, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8
		goto sharedLoad
	case compile.GetElement:
		if o, x, pc = *reg(fp, in.b), *reg(fp, in.c), pc+8; !x.IsInt() {
			goto sharedLoad
		}
		if !o.IsCell() {
			goto slow
		}
		if n = uintptr(uint32(x)); o.Kind() < heap.FirstObjectKind {
			goto character
		}
		if y = *cell(o, offsetElements); n >= uintptr(y.Len()) {
			if o.Shape() != uint32(vm.common.arrayHeader) || vm.indexedPrototypes || int32(n) < 0 {
				goto typedElement
			}
			x = Undefined
		} else if x = *cell(y, offsetItems+n*8); x == Hole {
			if o.Kind() != KindArray || vm.indexedPrototypes {
				goto slow
			}
			x = Undefined
		}
		o.Header().Used = vm.epoch
		*reg(fp, in.a) = x
		goto next

	case opSetOwn:
		if o, y, pc = *reg(fp, in.b), *reg(fp, in.a), pc+24; !o.IsCell() || o.Shape() != in.cache().guard {
			goto slow
		}
		*cell(o, in.where) = y
		goto stored
	case opAddOwn:
		if o, y, pc = *reg(fp, in.b), *reg(fp, in.a), pc+24; !o.IsCell() || o.Shape() != in.cache().guard {
			goto slow
		}
		if e = in.cache(); o.Header().Flags != 0 {
			goto store
		}
		o.Header().Shape = e.how
		*cell(o, e.where) = y
		goto next
	case opSetPolymorphic:
		if o, y, pc = *reg(fp, in.b), *reg(fp, in.a), pc+24; !o.IsCell() {
			goto slow
		}
		for i := range maxPolymorphic {
			if e = &in.site().entries[i]; e.guard == o.Shape() {
				goto store
			}
		}
		goto slow
	case opSetShared, opDefineShared:
		o, x, y, pc = *reg(fp, in.b), Value(in.site().key), *reg(fp, in.a), pc+24
		in.site().misses++
		goto sharedStore
	case compile.SetPrivate, compile.DefinePrivate:
		o, x, y, pc = *reg(fp, in.b), *reg(fp, in.c), *reg(fp, in.a), pc+8
		goto sharedStore
	case compile.SetElement:
		if o, x, y, pc = *reg(fp, in.b), *reg(fp, in.c), *reg(fp, in.a), pc+8; !x.IsInt() {
			goto sharedStore
		}
		if n = uintptr(uint32(x)); !o.IsCell() || o.Kind() < heap.FirstObjectKind {
			goto slow
		}
		if x = *cell(o, offsetElements); n >= uintptr(x.Len()) {
			goto typedElement
		}
		if *cell(x, offsetItems+n*8) == Hole {
			if o.Kind() > KindArray || vm.indexedPrototypes {
				goto slow
			}
			if length := cell(o, offsetInternal); o.Kind() == KindArray && length.IsInt() && n >= uintptr(uint32(*length)) {
				*length = Value(n+1) | heap.IntTag
			}
		}
		goto storeItem

	case compile.NewObject:
		if n, p, pc = uintptr(in.k>>56)*8, vm.Heap.Top, pc+24; in.cache().guard == 0 || p+n > vm.Heap.Budget {
			goto slow
		}
		*word(p), *word(p + offsetProperties), *word(p + offsetElements) = in.k, Undefined, vm.noElements
		i := uintptr(0)
		for ; i < in.where*8; i += 8 {
			*word(p + offsetInternal + i) = *reg(fp+i, in.b)
		}
		for i += offsetInternal; i < n; i += 8 {
			*word(p + i) = Undefined
		}
		goto allocated
	case compile.NewArray:
		pc += 8
		const arraySize = offsetInternal + 8
		if n, p = arraySize, vm.Heap.Top; p+arraySize+offsetItems+uintptr(in.c)*8 > vm.Heap.Budget {
			goto slow
		}
		x = Value(in.c) | heap.IntTag
		*word(p), *word(p + offsetProperties), *word(p + offsetInternal) = vm.common.arrayHeader, Undefined, x
		if *word(p + offsetElements) = vm.noElements; in.c != 0 {
			o, n = Value(p+arraySize), offsetItems+uintptr(in.c)*8
			*word(p + offsetElements) = o
			*cell(o, 0), *cell(o, 8), *cell(o, 16) = Value(heap.KindList)|Value(n)<<53, Value(uint32(in.address())), x
			for i := uintptr(0); i < n-offsetItems; i += 8 {
				*cell(o, offsetItems+i) = *reg(fp+i, in.b)
			}
			n += arraySize
		}
		goto allocated
	case compile.Closure:
		if n, p, pc = offsetInternal+8*functionSlots, vm.Heap.Top, pc+32; in.k == 0 || p+n > vm.Heap.Budget {
			goto slow
		}
		if x = *reg(fp, in.b); in.b == frameCallee {
			x = *cell(x, offsetEnvironment)
		}
		*word(p), *word(p + offsetProperties), *word(p + offsetElements) = in.k, Undefined, vm.noElements
		*word(p + offsetEnvironment), *word(p + offsetInternal + 8*functionShared) = x, Value(in.where)
		*word(p + offsetCode), *word(p + offsetExtra) = Value(in.entry), Value(headerAt(in.entry).extra)
		goto allocated

	case compile.CallPlain:
		*reg(fp+8, in.b) = Undefined
		fallthrough
	case compile.Call:
		if o, pc = *reg(fp, in.b), pc+callSize; !o.IsCell() {
			goto slow
		} else if o.Kind() != KindFunction {
			goto native
		}
		goto call
	case compile.New:
		*reg(fp-16, in.b) = *reg(fp, in.b)
		fallthrough
	case compile.Construct:
		o, x, pc = *reg(fp, in.b), *reg(fp-16, in.b), pc+callSize
		if !o.IsCell() || o.Kind()-KindFunction > 1 || x.Kind()-KindFunction > 1 {
			goto slow
		}
		if headerAt(uintptr(*cell(o, offsetCode))).derived {
			goto call
		}
		if x, y = *cell(x, offsetExtra), *cell(o, offsetExtra); x <= Null || x.Kind() != KindShape || y == Null || y != 0 && y.Kind() != KindShape {
			goto slow
		}
		x = x.Slot(shapeHeader)
		if n, p = uintptr(x>>56)*8, vm.Heap.Top; n == unsettled*8 || p+n > vm.Heap.Budget {
			goto slow
		}
		*word(p), *word(p + 8) = x, Value(uint32(in.address()))
		*word(p + offsetProperties), *word(p + offsetElements) = Undefined, vm.noElements
		for i := uintptr(offsetInternal); i < n; i += 8 {
			*word(p + i) = Undefined
		}
		vm.Heap.Top, *reg(fp+8, in.b) = p+n, Value(p)
		goto call
	case compile.ConstructResult:
		if x, pc = *reg(fp, in.a), pc+8; !x.IsCell() || x.Kind() < heap.FirstObjectKind {
			*reg(fp, in.a) = *reg(fp+8, in.b)
		}
		goto next
	case compile.Return:
		x = *reg(fp, in.a)
		goto leave
	case compile.ReturnUndefined:
		x = Undefined
		goto leave
	case compile.SloppyThis:
		if x, pc = *word(fp + 8), pc+8; x <= Null {
			*word(fp + 8) = vm.intrinsics[GlobalObject]
		} else if !x.IsCell() || x.Kind() < heap.FirstObjectKind {
			goto slow
		}
		goto next
	case compile.GetNewTarget:
		if x, pc = Undefined, pc+8; at(uintptr(*word(fp - 8))-callSize).op >= compile.New {
			x = *word(fp - 16)
		}
		*reg(fp, in.a) = x
		goto next
	case compile.GetPrototype, compile.SuperBase:
		if x, pc = *reg(fp, in.b), pc+8; in.op == compile.SuperBase {
			if x.Kind() != KindFunction {
				goto slow
			}
			x = *cell(x, offsetExtra)
		}
		*reg(fp, in.a) = (*(**shape)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(vm.shapes)), x.Shape()>>8*8))).cell.Slot(shapePrototype)
		goto next
	case compile.GetFields:
		pc += 8
		*reg(fp, in.a) = *cell(*reg(fp, in.b), offsetInternal+8*functionFields)
		goto next
	case compile.DerivedResult:
		if x, pc = *reg(fp, in.c), pc+8; x == Hole || *reg(fp, in.b) != Undefined {
			goto slow
		}
		*reg(fp, in.a) = x
		goto next
	case compile.Append:
		o, y, pc = *reg(fp, in.b), *reg(fp, in.a), pc+8
		if x, n = *cell(o, offsetElements), uintptr(uint32(o.Internal(arrayLength))); n >= uintptr(x.Len()) {
			goto slow
		}
		*cell(o, offsetInternal)++
		goto storeItem
	case compile.CheckThisUnset:
		pc += 8
		if *reg(fp, in.a) != Hole {
			goto slow
		}
		goto next
	case compile.CheckCoercible:
		pc += 8
		if *reg(fp, in.a) <= Null {
			goto slow
		}
		goto next

	case compile.GetIterator:
		if o, pc = *reg(fp, in.b), pc+8; in.x != compile.IterateAny || !o.IsCell() || o.Shape() != vm.plainArrays.guard ||
			*word(vm.plainArrays.values) != vm.intrinsics[ArrayValues] || *word(vm.plainArrays.next) != vm.intrinsics[ArrayIteratorNext] {
			goto slow
		}
		*reg(fp, in.a), *reg(fp+8, in.a) = o, heap.IntTag
		goto next
	case compile.IteratorNext:
		if o, x, pc = *reg(fp, in.b), *reg(fp+8, in.b), pc+8; !x.IsInt() {
			goto slow
		}
		if o.Header().Used = vm.epoch; x == *cell(o, offsetInternal) {
			*reg(fp, in.a), *reg(fp+8, in.b) = Undefined, Hole
			goto jump
		}
		if y, n = *cell(o, offsetElements), uintptr(uint32(x)); n >= uintptr(y.Len()) || *cell(y, offsetItems+n*8) == Hole {
			goto slow
		}
		*reg(fp, in.a), *reg(fp+8, in.b) = *cell(y, offsetItems+n*8), x+1
		goto next
	case compile.IteratorClose:
		if x, pc = *reg(fp+8, in.b), pc+8; !x.IsInt() && x != Hole {
			goto slow
		}
		goto next
	case compile.NextKey:
		o, y, x, pc = *reg(fp, in.b), *reg(fp+8*loopKeys, in.b), *reg(fp+8*loopPosition, in.b), pc+8
		if x == *cell(y, 16) {
			goto jump
		}
		if uint32(*reg(fp+8*loopShape, in.b)) != o.Shape() {
			goto slow
		}
		*reg(fp, in.a), *reg(fp+8*loopPosition, in.b) = *cell(y, offsetItems+uintptr(uint32(x))*8), x+1
		goto next
	case opResume:
		x, y = *word(fp), *word(fp - 16)
		fp, in = uintptr(*word(fp - 32)), at(uintptr(*word(fp - 24)))
		if pc = in.address() + uintptr(y&resumeSizeMask); y&resumeWithReceiver != 0 {
			*reg(fp+8, in.a) = *reg(fp, in.b)
		}
		if y&resumeAfterSetter == 0 {
			*reg(fp, in.a) = x
		}
		goto next
	case opExit:
		goto slow
	default:
		goto slow
	}

add:
	if i := x.Int() + y.Int(); (x & y).IsInt() && i == int(int32(i)) {
		*reg(fp, in.a) = heap.Int32(int32(i))
		goto next
	}
	if !x.IsNumber() || !y.IsNumber() {
		goto concatenate
	}
	if f = x.Double(); x.IsInt() {
		f = float64(int32(x))
	}
	if g = y.Double(); y.IsInt() {
		g = float64(int32(y))
	}
	*reg(fp, in.a) = heap.Double(f + g)
	goto next

concatenate:
	if !x.IsCell() || !y.IsCell() || !isStringKind(x.Kind()) || !isStringKind(y.Kind()) || x.Len() == 0 || y.Len() == 0 {
		goto slow
	}
	if n, p, o = 40, vm.Heap.Top, Value(x.Len()+y.Len()); o < minIndirect || o > MaxStringLength || p+n > vm.Heap.Budget {
		goto slow
	}
	*word(p), *word(p + 16), *word(p + 24), *word(p + 32) = Value(heap.KindRope)|5<<56, o|heap.IntTag, x, y

allocated: // n bytes at p, which are the result
	*word(p + 8) = Value(uint32(in.address()))
	vm.Heap.Top, *reg(fp, in.a) = p+n, Value(p)
	goto next

subtract:
	if i := x.Int() - y.Int(); (x & y).IsInt() && i == int(int32(i)) {
		*reg(fp, in.a) = heap.Int32(int32(i))
		goto next
	}
	if !x.IsNumber() || !y.IsNumber() {
		goto slow
	}
	if f = x.Double(); x.IsInt() {
		f = float64(int32(x))
	}
	if g = y.Double(); y.IsInt() {
		g = float64(int32(y))
	}
	*reg(fp, in.a) = heap.Double(f - g)
	goto next

multiply:
	if (x & y).IsInt() {
		if i := x.Int() * y.Int(); i == int(int32(i)) && (i != 0 || int32(x|y) >= 0) {
			*reg(fp, in.a) = heap.Int32(int32(i))
			goto next
		}
	}
	if !x.IsNumber() || !y.IsNumber() {
		goto slow
	}
	if f = x.Double(); x.IsInt() {
		f = float64(int32(x))
	}
	if g = y.Double(); y.IsInt() {
		g = float64(int32(y))
	}
	*reg(fp, in.a) = heap.Double(f * g)
	goto next

bitwise:
	if !x.IsInt() {
		if f = x.Double(); !x.IsNumber() || !(f > -0x1p62 && f < 0x1p62) {
			goto slow
		}
		x = Value(int64(f))
	}
	if !y.IsInt() {
		if g = y.Double(); !y.IsNumber() || !(g > -0x1p62 && g < 0x1p62) {
			goto slow
		}
		y = Value(int64(g))
	}
	switch in.op {
	case compile.Xor:
		x ^= y
	case compile.And, compile.AndK:
		x &= y
	case compile.Or, compile.OrK:
		x |= y
	case compile.Shl, compile.ShlK:
		x <<= y & 31
	case compile.Sar, compile.SarK:
		x = Value(int32(x) >> (y & 31))
	default:
		if x = Value(uint32(x) >> (y & 31)); int32(x) < 0 {
			*reg(fp, in.a) = heap.Double(float64(uint32(x)))
			goto next
		}
	}
	*reg(fp, in.a) = x | heap.IntTag
	goto next

truthy: // x is none of the constants
	if x.IsCell() && x.Kind() >= heap.FirstObjectKind {
		n = 1
	} else if x.IsInt() {
		n = uintptr(uint32(x))
	} else if x.IsNumber() {
		if n, f = 0, x.Double(); f < 0 || f > 0 {
			n = 1
		}
	} else if x.IsCell() && isStringKind(x.Kind()) {
		n = uintptr(x.Len())
	} else {
		goto slow
	}
	if (n != 0) == (in.op == compile.JumpTrue) {
		goto jump
	}
	goto next

equal: // like same, where the types make no difference
	if (!x.IsNumber() || !y.IsNumber()) && x != y {
		if x <= Null || y <= Null {
			if (x|y <= Null) == (n != 0) {
				goto jump
			}
			goto next
		}
		if !x.IsCell() || !y.IsCell() || (x.Kind() < heap.FirstObjectKind || y.Kind() < heap.FirstObjectKind) &&
			(!isStringKind(x.Kind()) || !isStringKind(y.Kind())) {
			goto slow
		}
	}

same: // jump if x === y and n is 1, or if neither holds
	if (x & y).IsInt() || !x.IsNumber() || !y.IsNumber() {
		if x == y {
			if n != 0 {
				goto jump
			}
			goto next
		}
		// Two strings or BigInts may be equal in different cells, unless both are interned.
		if x.IsCell() && y.IsCell() && x.Kind() <= heap.KindBigInt && y.Kind() <= heap.KindBigInt &&
			x.Header().Flags&y.Header().Flags&heap.FlagPinned == 0 && (x.Kind() == heap.KindBigInt || x.Len() == y.Len()) {
			if x.Kind() != heap.KindLatin1 || y.Kind() != heap.KindLatin1 || x.Len() == 0 {
				goto slow
			}
			// The first word of the characters mostly decides.
			if (*cell(x, offsetItems)^*cell(y, offsetItems))<<(uint(8-min(x.Len(), 8))*8&63) == 0 {
				if x.Len() > 8 {
					goto slow
				}
				n ^= 1
			}
		}
		if n == 0 {
			goto jump
		}
		goto next
	}
	if f = x.Double(); x.IsInt() {
		f = float64(int32(x))
	}
	if g = y.Double(); y.IsInt() {
		g = float64(int32(y))
	}
	if (f == g) == (n != 0) {
		goto jump
	}
	goto next

lessEqual:
	if (x & y).IsInt() {
		if int32(x) <= int32(y) {
			goto jump
		}
		goto next
	}
	n = 1
	goto compare

less:
	if (x & y).IsInt() {
		if int32(x) < int32(y) {
			goto jump
		}
		goto next
	}
	n = 0

compare: // jump if x < y, or if they are equal and n is 1
	if !x.IsNumber() || !y.IsNumber() {
		// Scanners compare single characters.
		if !x.IsCell() || !y.IsCell() || x.Kind() != heap.KindLatin1 || y.Kind() != heap.KindLatin1 || x.Len() != 1 || y.Len() != 1 {
			goto slow
		}
		x, y = *cell(x, offsetItems)&0xFF|heap.IntTag, *cell(y, offsetItems)&0xFF|heap.IntTag
	}
	if f = x.Double(); x.IsInt() {
		f = float64(int32(x))
	}
	if g = y.Double(); y.IsInt() {
		g = float64(int32(y))
	}
	if f > g || f == g && n == 0 {
		goto next
	} else if !(f <= g) {
		goto slow
	}

jump:
	if pc = in.address() + uintptr(in.d()*8); vm.stackLimit.Load() == 0 {
		vm.fp, vm.pc = fp, pc
		return exitInterrupted
	}
	goto next

character: // at n of the primitive o; its code, if this is a call
	if !isStringKind(o.Kind()) || n >= uintptr(o.Len()) {
		goto slow
	}
	if o.Kind() == heap.KindSlice {
		o, n = o.Slot(sliceParent), n+uintptr(uint32(o.Slot(sliceOffset)))
	} else if o.Kind() == heap.KindRope {
		if o.Slot(ropeSecond) != Undefined {
			goto slow
		}
		o = o.Slot(ropeFirst)
	}
	if o.Kind() == heap.KindLatin1 {
		n = uintptr(*(*uint8)(unsafe.Pointer(cell(o, offsetItems+n))))
	} else {
		n = uintptr(*(*uint16)(unsafe.Pointer(cell(o, offsetItems+2*n))))
	}
	if in.op != compile.GetElement {
		x = Value(n) | heap.IntTag
		goto result
	}
	if x = vm.characters[uint8(n)]; x == 0 || n > 0xFF {
		goto slow
	}
	*reg(fp, in.a) = x
	goto next

typedElement: // at n of o, which is read, or else set to y
	if o.Kind()-KindInt8Array > KindFloat64Array-KindInt8Array {
		goto slow
	}
	if x = o.Internal(ViewCount); !(x & o.Internal(ViewOffset)).IsInt() || n >= uintptr(uint32(x)) {
		goto slow
	}
	p = uintptr(vm.elementSizes[o.Kind()])
	if uintptr(uint32(o.Internal(ViewOffset)))+uintptr(uint32(x))*p > uintptr(o.Internal(ViewBuffer).Internal(bufferLength)<<1>>1) {
		goto slow
	}
	p = uintptr(o.Internal(ViewBuffer).Internal(bufferAddress)) + uintptr(uint32(o.Internal(ViewOffset))) + n*p
	if in.op == compile.SetElement {
		goto typedStore
	}
	switch o.Header().Used = vm.epoch; o.Kind() {
	case KindInt8Array:
		x = Value(*(*int8)(unsafe.Add(nil, p)))
	case KindUint8Array, KindUint8ClampedArray:
		x = Value(*(*uint8)(unsafe.Add(nil, p)))
	case KindInt16Array:
		x = Value(*(*int16)(unsafe.Add(nil, p)))
	case KindUint16Array:
		x = Value(*(*uint16)(unsafe.Add(nil, p)))
	case KindInt32Array, KindUint32Array:
		if x = Value(*(*uint32)(unsafe.Add(nil, p))); int32(x) < 0 && o.Kind() == KindUint32Array {
			*reg(fp, in.a) = heap.Double(float64(int64(x)))
			goto next
		}
	case KindFloat32Array, KindFloat64Array:
		if o.Kind() == KindFloat32Array {
			f = float64(*(*float32)(unsafe.Add(nil, p)))
		} else {
			f = *(*float64)(unsafe.Add(nil, p))
		}
		if f != f {
			goto slow
		}
		*reg(fp, in.a) = heap.Double(f)
		goto next
	default:
		goto slow
	}
	*reg(fp, in.a) = x | heap.IntTag
	goto next

typedStore: // y at the address p of the typed array o
	if o.Kind() >= KindFloat16Array {
		if f = y.Double(); y.IsInt() {
			f = float64(int32(y))
		}
		if !y.IsNumber() || o.Kind() == KindFloat16Array {
			goto slow
		} else if o.Kind() == KindFloat32Array {
			*(*float32)(unsafe.Add(nil, p)) = float32(f)
		} else {
			*(*float64)(unsafe.Add(nil, p)) = f
		}
		goto next
	}
	if !y.IsInt() {
		if f = y.Double(); !y.IsNumber() || !(f > -0x1p62 && f < 0x1p62) || o.Kind() == KindUint8ClampedArray {
			goto slow
		}
		y = Value(int64(f))
	}
	if o.Kind() >= KindInt32Array {
		*(*uint32)(unsafe.Add(nil, p)) = uint32(y)
	} else if o.Kind() >= KindInt16Array {
		*(*uint16)(unsafe.Add(nil, p)) = uint16(y)
	} else if o.Kind() == KindUint8ClampedArray {
		*(*uint8)(unsafe.Add(nil, p)) = uint8(max(0, min(int32(y), 255)))
	} else {
		*(*uint8)(unsafe.Add(nil, p)) = uint8(y)
	}
	goto next

sharedLoad: // the key x of o
	if !o.IsCell() {
		goto slow
	}
	if alias := &vm.aliases[x>>3%aliasCount]; alias.text == x {
		x = Value(alias.key)
	}
	if shared := &vm.loads[sharedIndex(o.Shape(), Key(x))]; shared.guard == o.Shape() && shared.key == Key(x) {
		e = &shared.cacheEntry
		goto load
	}
	y = Hole

dictionary: // read the own key x of o, or set it to y unless that is the hole
	if o.Kind() != KindObject && o.Kind() != KindFunction || !x.IsCell() || x.Kind() > heap.KindSymbol {
		goto slow
	}
	if p = uintptr(*cell(o, offsetProperties)); p == 0 || Value(p).Kind() != heap.KindTable {
		goto slow
	}
	n = uintptr(uint32(*cell(x, 16)>>32) & (uint32(Value(p).Item(heap.TableBuckets)) - 1))
	for n = uintptr(uint32(*word(p + offsetItems + 8*(heap.TableFields+n)))); n != 0; n = uintptr(uint32(*word(p + offsetItems + n*8 + 16))) {
		if *word(p + offsetItems + n*8) != x {
			continue
		}
		if x = *word(p + offsetItems + n*8 + 16) >> linkAttributesShift; y == Hole && x&Value(Accessor) == 0 {
			o.Header().Used = vm.epoch
			*reg(fp, in.a) = *word(p + offsetItems + n*8 + 8)
			goto next
		}
		if y != Hole && x&15 == 0 && o.Kind() == KindObject && in.op != compile.DefinePrivate {
			x, n = Value(p), n+1
			goto storeItem
		}
		break
	}
	goto slow

polymorphic:
	if e = &in.site().entries[0]; e.guard != o.Shape() {
		if e = &in.site().entries[1]; e.guard != o.Shape() {
			if e = &in.site().entries[2]; e.guard != o.Shape() {
				if e = &in.site().entries[3]; e.guard != o.Shape() {
					goto slow
				}
			}
		}
	}

load: // from o as e says
	o.Header().Used = vm.epoch
	if e.how == atAddress {
		o = 0
	} else if e.how == inOverflow {
		o = *cell(o, offsetProperties)
	} else if e.how != inObject {
		y, n = Undefined, 0
		goto accessor
	}
	*reg(fp, in.a) = *cell(o, e.where)
	goto next

accessor: // call the getter of o that e locates, or if n is 1 the setter with y
	if x = o; e.how&atAddress != 0 {
		x = 0
	} else if e.how&inOverflow != 0 {
		x = *cell(o, offsetProperties)
	}
	x = *cell(*cell(x, e.where), 16+n*8)
	if x == Undefined || in.op == compile.GetSuper || in.op == opDefineShared || vm.Heap.Top > vm.Heap.Budget {
		goto slow
	}
	vm.argumentCount = int(n)
	if n = n*resumeAfterSetter + pc - in.address(); in.op == opGetPolymorphicMethod || in.op == opGetSharedMethod {
		n += resumeWithReceiver
	}
	p = fp + uintptr(headerAt(uintptr(*cell(*word(fp), offsetCode))).frameBytes) + 32
	if p+24 > vm.stackLimit.Load() {
		goto slow
	}
	*word(p - 32), *word(p - 24), *word(p - 16), *word(p - 8) = Value(fp), Value(in.address()), Value(n)|heap.IntTag, Value(vm.code.afterAccessor)
	*word(p), *word(p + 8), *word(p + 16) = x, o, y
	if x.Kind() != KindFunction || p+uintptr(headerAt(uintptr(*cell(x, offsetCode))).frameBytes) > vm.stackLimit.Load() {
		vm.fp, vm.pc, vm.sp = fp, in.address(), p
		return exitAccessor
	}
	x.Header().Used = vm.epoch
	fp, pc = p, uintptr(*cell(x, offsetCode))
	goto entered

storeItem: // y at n of the list x
	if *cell(x, offsetItems+n*8), o = y, x; o.Len() < heap.LongList || vm.Heap.SlotTop == vm.Heap.SlotEnd {
		goto stored
	}
	if y-vm.Heap.BarrierBase < vm.Heap.BarrierSpan && o.Header().Flags&heap.FlagUnlogged != 0 {
		*word(vm.Heap.SlotTop), *word(vm.Heap.SlotTop + 8) = o, o+Value(offsetItems+n*8)
		vm.Heap.SlotTop += 16
	}
	goto next

sharedStore: // y at the key x of o
	if !o.IsCell() {
		goto slow
	}
	if alias := &vm.aliases[x>>3%aliasCount]; alias.text == x {
		x = Value(alias.key)
	}
	if shared := &vm.stores[sharedIndex(o.Shape(), Key(x))]; shared.guard != o.Shape() || shared.key != Key(x) {
		goto dictionary
	} else {
		e = &shared.cacheEntry
	}
	if in.op == compile.SetPrivate && e.how != e.guard || in.op == compile.DefinePrivate && e.how == e.guard {
		goto slow
	}

store: // y in o as e says
	if n = 1; e.how <= viaAccessor|atAddress {
		goto accessor
	}
	if x = o; e.where&inOverflow != 0 {
		if x = *cell(o, offsetProperties); x == Undefined || e.where > offsetItems+uintptr(x.Len())*8 {
			goto slow
		}
	}
	if e.how != e.guard {
		if flags := o.Header().Flags; flags&heap.FlagWatched != 0 {
			goto slow
		} else if flags&heap.FlagUnlogged != 0 {
			o.Header().Flags = flags &^ heap.FlagUnlogged
			*word(vm.Heap.LogTop) = o
			vm.Heap.LogTop += 8
		}
		o.Header().Shape = e.how
	}
	*cell(x, e.where&^inOverflow), o = y, x

stored: // the write barrier, for y in o
	if y-vm.Heap.BarrierBase < vm.Heap.BarrierSpan && o.Header().Flags&heap.FlagUnlogged != 0 {
		o.Header().Flags &^= heap.FlagUnlogged
		*word(vm.Heap.LogTop) = o
		vm.Heap.LogTop += 8
	}
	goto next

call: // the closure o
	p = uintptr(*cell(o, offsetCode))
	if in.x != compile.Megamorphic && (in.x != 0 || in.k != Value(p)) {
		goto slow
	}
	if n = fp + uintptr(in.b)*8; n+uintptr(headerAt(p).frameBytes) > vm.stackLimit.Load() {
		goto slow
	}
	o.Header().Used, vm.argumentCount = vm.epoch, int(in.c)
	*word(n - 8) = Value(pc)
	fp, pc = n, p

entered: // a function, at its first instruction
	for r := min(uint16(vm.argumentCount)+frameArguments, headerAt(pc).params); r < headerAt(pc).cleared; r++ {
		*reg(fp, r) = Undefined
	}
	if at(pc).op == compile.SloppyThis {
		if x = *word(fp + 8); x.IsCell() && x.Kind() >= heap.FirstObjectKind {
			pc += 8
		}
	}
	goto next

native: // call the cell o, which is no closure
	if o.Kind() != KindNative || in.x != compile.Megamorphic && (in.x != 0 || in.k != *cell(o, offsetCode)) {
		goto slow
	}
	o.Header().Used = vm.epoch
	if p, o, y = uintptr(*cell(o, offsetCode)), *reg(fp+8, in.b), Undefined; in.c != 0 {
		y = *reg(fp+16, in.b)
	}
	switch which := (*native)(unsafe.Add(nil, p)).shortcut; which {
	case shortcutCall, shortcutApply:
		goto slow
	case shortcutCharCodeAt:
		if n = uintptr(uint32(y)); y.IsInt() && o.IsCell() {
			goto character
		}
	case shortcutPush, shortcutPop:
		if !o.IsCell() || o.Shape() != uint32(vm.common.arrayHeader) || vm.indexedPrototypes || !o.Internal(arrayLength).IsInt() {
			break
		}
		o.Header().Used = vm.epoch
		if x, n = *cell(o, offsetElements), uintptr(uint32(o.Internal(arrayLength))); which == shortcutPush {
			if in.c != 1 || n >= uintptr(x.Len()) {
				break
			}
			*cell(o, offsetInternal)++
			*reg(fp, in.a) = o.Internal(arrayLength)
			goto storeItem
		}
		// A list that is mostly empty must shrink.
		if n--; n < uintptr(x.Len()) && (x.Len() <= 64 || n >= uintptr(x.Len())/4) && x.Item(int(n)) != Hole {
			*cell(o, offsetInternal)--
			x, *cell(x, offsetItems+n*8) = x.Item(int(n)), Hole
			goto result
		}
	case shortcutFloor:
		if x, f = y, y.Double(); y.IsInt() {
			goto result
		} else if y.IsNumber() && f > 0 && f < 1<<31 {
			x = heap.Int32(int32(f))
			goto result
		}
	case shortcutMin, shortcutMax:
		if in.c != 2 || !(y & *reg(fp+24, in.b)).IsInt() {
			break
		}
		if x = *reg(fp+24, in.b); (int32(y) < int32(x)) == (which == shortcutMin) {
			x = y
		}
		goto result
	}
	vm.fp, vm.pc = fp, in.address()
	return exitNative

result: // is x
	*reg(fp, in.a) = x
	goto next

leave: // with the result x
	pc = uintptr(*word(fp - 8))
	in = at(pc - callSize)
	fp -= uintptr(in.b) * 8
	*reg(fp, in.a) = x
	goto next

slow:
	vm.fp, vm.pc = fp, in.address()
	return exitSlow
}
