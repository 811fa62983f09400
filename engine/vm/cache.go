package vm

import (
	"slices"
	"unsafe"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// The specialised instructions. A site starts with the compiler's operation,
// which always misses, and each miss rewrites it to fit what it has seen. A
// failed guard falls back to the same miss. Each load is followed by the
// variant that also copies the receiver for a call.
const (
	opGetOwn = compile.OpCount + iota
	opGetOwnMethod
	opGetOverflow
	opGetOverflowMethod
	opGetInherited
	opGetInheritedMethod
	opGetOfString
	opGetOfStringMethod
	opGetPolymorphic
	opGetPolymorphicMethod
	opGetShared
	opGetSharedMethod
	opSetOwn
	opAddOwn
	opSetPolymorphic
	opSetShared
	opDefineShared
	opResume // goes on after the instruction that called an accessor

	opExit compile.Op = 255 // returns to Go
)

// maxPolymorphic is how many hidden classes a site tells apart by itself.
const maxPolymorphic = 4

// A cacheEntry says where a property is for one hidden class.
//
// For a load or a setter, how is made of the constants below. For any other store, it is
// the hidden class afterwards, and where has inOverflow set if that applies.
type cacheEntry struct {
	guard uint32 // the receiver's shape word; 0 never matches
	how   uint32
	where uintptr
}

const (
	inObject   = iota // where is an offset in the receiver
	inOverflow        // where is an offset in its overflow list
	atAddress         // where is the address of a prototype's slot

	viaAccessor = 4 // added to those: what is there is an accessor
)

// site is the feedback of one instruction, and its cache once that outgrows the instruction.
type site struct {
	entries     [maxPolymorphic]cacheEntry
	key         Key
	misses      uint64 // counted once it is megamorphic
	seen        [maxPolymorphic]uint32
	count       int
	megamorphic bool
	victim      uint8
	most        uint8 // the greatest count, which falls when hidden classes die
}

func (in *instruction) site() *site { return (*site)(unsafe.Add(nil, in.where)) }

// sharedEntry is an entry of the tables that serve megamorphic sites and computed keys.
type sharedEntry struct {
	cacheEntry
	key Key
}

const sharedCacheSize = 2048

// An alias gives the key for a string that is not interned, until either of them may move or die.
type alias struct {
	text Value
	key  Key
}

const aliasCount = 256

// computedKey is ToKey for the miss of an access with a computed key.
func (vm *VM) computedKey(v Value) Key {
	k := vm.ToKey(v)
	if Value(k) != v && !k.IsIndex() && v.IsString() && !vm.options.NoCaches {
		vm.aliases[v>>3%aliasCount] = alias{v, k}
	}
	return k
}

func sharedIndex(shape uint32, key Key) uint32 {
	return (shape>>8*31 ^ uint32(key>>3)) % sharedCacheSize
}

func (c *code) site(i int) *site {
	if c.sites[i] == nil {
		c.sites[i] = &site{key: Key(c.shared.Slot(sharedConstants).Item(i))}
	}
	return c.sites[i]
}

// see records the hidden class of a receiver.
func (s *site) see(o Value) {
	word := uint32(heap.KindLatin1) // all strings count as one
	if o.IsObject() {
		word = o.Shape()
	}
	switch {
	case s.megamorphic || slices.Contains(s.seen[:s.count], word):
	case s.count == maxPolymorphic:
		s.megamorphic = true
	default:
		s.seen[s.count] = word
		s.count++
		s.most = max(s.most, uint8(s.count))
	}
}

// entryFor returns the entry to fill for a shape.
func (s *site) entryFor(word uint32) *cacheEntry {
	for i := range s.entries {
		if e := &s.entries[i]; e.guard == word || e.guard == 0 {
			return e
		}
	}
	s.victim++
	return &s.entries[s.victim%maxPolymorphic]
}

func (vm *VM) resetSites(c *code) {
	for i, s := range c.sites {
		if s == nil {
			continue
		}
		pc := c.Sites[i].PC
		in := c.instruction(pc)
		in.op, in.k = compile.Decode(c.Code[pc]).Op, 0
		s.entries = [maxPolymorphic]cacheEntry{}
		s.count = len(slices.DeleteFunc(s.seen[:s.count], func(word uint32) bool { return word>>8 != 0 && vm.shapes[word>>8] == nil }))
	}
}

// specialise rewrites a site that can no longer hold its cache by itself.
func (in *instruction) specialise(op compile.Op, s *site) {
	in.op, in.k, in.where = op, 0, uintptr(unsafe.Pointer(s))
}

// isShared reports whether a site goes by the shared tables, as it does for good once it has met a dictionary.
func (in *instruction) isShared() bool {
	return in.op == opGetShared || in.op == opGetSharedMethod || in.op == opSetShared || in.op == opDefineShared
}

func (vm *VM) isDictionary(v Value) bool {
	return v.IsObject() && vm.shapeOf(v).flags&shapeDictionary != 0
}

// loadField is the miss of a named load.
func (vm *VM) loadField(in *instruction, op compile.Op, s *site, o Value) Value {
	if vm.options.NoCaches || !o.IsObject() && !o.IsString() || s.key == vm.Names.Length && (o.IsString() || o.Kind() == KindArray) {
		return vm.Get(o, s.key)
	}
	entry, holder, p, ok := vm.planLoad(o, s.key)
	s.see(o)
	variant := compile.Op(0)
	if op == compile.GetMethod {
		variant = 1
	}
	switch {
	case op != compile.GetLength && (s.megamorphic || in.isShared() || vm.isDictionary(o)):
		in.specialise(opGetShared+variant, s)
		if ok {
			vm.fillLoad(vm.sharedEntry(&vm.loads, o, s.key), entry, o, holder, p)
		}
	case !ok:
	case s.count > 1 || op == compile.GetLength || entry.how&viaAccessor != 0:
		if in.specialise(opGetPolymorphic+variant, s); op == compile.GetLength {
			in.op, in.k = op, True
		}
		vm.fillLoad(s.entryFor(entry.guard), entry, o, holder, p)
	default:
		if in.op = opGetOwn + 2*compile.Op(entry.how) + variant; o.IsString() {
			in.op = opGetOfString + variant
		}
		vm.fillLoad(in.cache(), entry, o, holder, p)
	}
	switch {
	case p.cell == 0:
		return vm.Get(o, s.key)
	case p.attributes&Accessor == 0:
		vm.Use(o)
		return p.value()
	case p.value().Slot(0) == Undefined:
		return Undefined
	}
	vm.Use(o)
	return vm.Callback(p.value().Slot(0), o)
}

func (vm *VM) sharedEntry(table *[sharedCacheSize]sharedEntry, o Value, k Key) *cacheEntry {
	e := &table[sharedIndex(o.Shape(), k)]
	e.key, e.guard = k, 0
	return &e.cacheEntry
}

// isCacheable reports whether every object with the shape of o treats k in the ordinary way.
func (vm *VM) isCacheable(o Value, k Key) bool {
	return vm.claimant(o, k) == nil && !vm.isArrayLength(o, k)
}

// planLoad finds a named property of an object or a string, and says whether and how that can be cached.
func (vm *VM) planLoad(o Value, k Key) (e cacheEntry, holder Value, p place, ok bool) {
	for holder = vm.lookupStart(o); holder != Null; holder = vm.shapeOf(holder).prototype() {
		if !vm.isCacheable(holder, k) {
			return e, holder, place{}, false
		}
		if p = vm.findOwn(holder, k); p.cell != 0 {
			break
		}
	}
	e = cacheEntry{guard: o.Shape(), how: inObject, where: slotOffset(p.slot)}
	switch {
	case p.cell == 0:
		e.how, e.where = atAddress, uintptr(unsafe.Pointer(&vm.missing))
	case holder != o:
		e.how, e.where = atAddress, e.where+uintptr(p.cell)
	case p.cell != o:
		e.how = inOverflow
	}
	if p.attributes&Accessor != 0 {
		e.how |= viaAccessor
	}
	return e, holder, p, !vm.isDictionary(o)
}

func slotOffset(slot int) uintptr { return uintptr(heap.HeaderWords+slot) * heap.WordSize }

func (vm *VM) lookupStart(o Value) Value {
	if o.IsString() {
		return vm.intrinsics[StringPrototype]
	}
	return o
}

func (vm *VM) fillLoad(to *cacheEntry, e cacheEntry, o, holder Value, p place) {
	*to = e
	if holder != o {
		vm.watchChain(o, holder, &to.guard)
		vm.watchPlace(p, &to.guard)
	}
}

// watchChain watches the prototypes of o as far as last.
func (vm *VM) watchChain(o, last Value, guard *uint32) {
	p := vm.lookupStart(o)
	if p == o {
		p = vm.shapeOf(o).prototype()
	}
	for ; p != Null; p = vm.shapeOf(p).prototype() {
		if vm.watch(p, guard); p == last {
			break
		}
	}
}

// watchPlace drops a cache that points into a cell when that cell moves.
func (vm *VM) watchPlace(p place, guard *uint32) {
	if vm.Heap.IsYoung(p.cell) {
		vm.watchers.young = append(vm.watchers.young, guard)
	}
}

// loadElement is the miss of a load with a computed key.
func (vm *VM) loadElement(o, key Value) Value {
	if o.IsNullish() && key.IsObject() {
		panic(vm.TypeError("Cannot read properties of %s", vm.Describe(o)))
	}
	return vm.loadShared(o, vm.computedKey(key), o)
}

// loadShared reads a property through the shared table, which it fills.
func (vm *VM) loadShared(o Value, k Key, receiver Value) Value {
	if !k.IsIndex() && o.IsObject() && !vm.options.NoCaches && !vm.isDictionary(o) {
		// The fast loop knows only interned keys.
		if e := &vm.loads[sharedIndex(o.Shape(), k)]; e.guard == o.Shape() && e.key == k && e.how&viaAccessor == 0 {
			vm.Use(o)
			return *cell([...]Value{inObject: o, inOverflow: o.Slot(slotProperties), atAddress: 0}[e.how], e.where)
		}
		if entry, holder, p, ok := vm.planLoad(o, k); ok {
			vm.fillLoad(vm.sharedEntry(&vm.loads, o, k), entry, o, holder, p)
		}
	}
	if o.IsObject() {
		return vm.GetWithReceiver(o, k, receiver)
	}
	return vm.Get(o, k)
}

// storeNamed assigns to a named property, and returns how to do the same to
// the next object of that shape. The guard is 0 if that cannot be said.
func (vm *VM) storeNamed(o Value, k Key, v Value, define, strict, computed bool) (e cacheEntry) {
	var p place
	plain := o.IsObject() && !vm.options.NoCaches && vm.isCacheable(o, k) && (k != vm.Names.Prototype || !o.IsCallable())
	if plain {
		if p = vm.findOwn(o, k); p.cell != 0 && p.attributes == 0 {
			vm.Heap.Store(p.cell, p.slot, v)
			return vm.planStore(o, k, o.Shape())
		}
		plain = vm.shapeOf(o).flags&(shapeDictionary|shapeLazy|shapeNotExtensible) == 0 && p.cell == 0
	}
	if plain {
		for holder := vm.shapeOf(o).prototype(); holder != Null && plain; holder = vm.shapeOf(holder).prototype() {
			plain = vm.isCacheable(holder, k) && vm.findOwn(holder, k).attributes&(ReadOnly|Accessor) == 0
		}
	}
	switch {
	case !plain && define:
		vm.Define(o, k, v, 0)
		return e
	case !plain:
		vm.assign(o, k, v, strict, computed)
		return e
	}
	before := o.Shape()
	vm.addOwn(o, k, v, 0, computed)
	return vm.planStore(o, k, before)
}

func (vm *VM) planStore(o Value, k Key, before uint32) (e cacheEntry) {
	if vm.shapeOf(o).flags&shapeDictionary != 0 || vm.options.NoCaches {
		return e
	}
	p := vm.findOwn(o, k)
	if e = (cacheEntry{before, o.Shape(), slotOffset(p.slot)}); p.cell != o {
		e.where |= inOverflow
	}
	return e
}

func (vm *VM) fillStore(to *cacheEntry, e cacheEntry, o Value) {
	if *to = e; e.how != e.guard {
		vm.watchChain(o, Null, &to.guard)
	}
}

func (vm *VM) shareStore(e cacheEntry, o Value, k Key) {
	if e.guard != 0 {
		shared := &vm.stores[sharedIndex(e.guard, k)]
		shared.key = k
		vm.fillStore(&shared.cacheEntry, e, o)
	}
}

// storeField is the miss of a named store.
func (vm *VM) storeField(in *instruction, s *site, o, v Value, define, strict bool) {
	if o.IsObject() {
		s.see(o)
	}
	if !define && vm.cacheSetter(in, s, o) {
		vm.assign(o, s.key, v, strict, false)
		return
	}
	switch e := vm.storeNamed(o, s.key, v, define, strict, false); {
	case e.guard == 0 && (!vm.isDictionary(o) || vm.options.NoCaches):
	case s.megamorphic || in.isShared() || e.guard == 0:
		if in.specialise(opSetShared, s); define {
			in.op = opDefineShared
		}
		vm.shareStore(e, o, s.key)
	case s.count > 1 || e.where&inOverflow != 0:
		in.specialise(opSetPolymorphic, s)
		vm.fillStore(s.entryFor(e.guard), e, o)
	default:
		if in.op = opSetOwn; e.how != e.guard {
			in.op = opAddOwn
		}
		vm.fillStore(in.cache(), e, o)
	}
}

// cacheSetter fills the cache of a named store if that finds an accessor, and reports whether it does.
func (vm *VM) cacheSetter(in *instruction, s *site, o Value) bool {
	if vm.options.NoCaches || !o.IsObject() {
		return false
	}
	e, holder, p, ok := vm.planLoad(o, s.key)
	if !ok || e.how&viaAccessor == 0 {
		return false
	}
	if s.megamorphic || in.isShared() {
		in.specialise(opSetShared, s)
		vm.fillLoad(vm.sharedEntry(&vm.stores, o, s.key), e, o, holder, p)
	} else {
		in.specialise(opSetPolymorphic, s)
		vm.fillLoad(s.entryFor(e.guard), e, o, holder, p)
	}
	return true
}

// storeElement is the miss of a store with a computed key.
func (vm *VM) storeElement(o, key, v Value, strict bool) {
	if o.IsNullish() && key.IsObject() {
		panic(vm.TypeError("Cannot set properties of %s", vm.Describe(o)))
	}
	if k := vm.computedKey(key); k.IsIndex() {
		vm.assign(o, k, v, strict, true)
	} else {
		vm.shareStore(vm.storeNamed(o, k, v, false, strict, true), o, k)
	}
}

// instanceOf is the miss of instanceof. It caches where functions of one shape keep their prototype.
func (vm *VM) instanceOf(in *instruction, v, f Value) bool {
	if f.IsCallable() && f.Kind() <= KindNative && !vm.options.NoCaches {
		p := vm.findOwn(f, vm.Names.Prototype)
		_, holder, method, ok := vm.planLoad(f, vm.Names.SymbolHasInstance)
		if ok && holder == vm.intrinsics[FunctionPrototype] && method.cell != 0 && p.cell != 0 && p.attributes&Accessor == 0 {
			*in.cache() = cacheEntry{guard: f.Shape(), where: slotOffset(p.slot)}
			vm.watchChain(f, holder, &in.cache().guard)
		}
	}
	return vm.InstanceOf(v, f)
}

// newLiteral is the miss of an object literal.
func (vm *VM) newLiteral(in *instruction, l *compile.Literal) Value {
	s := vm.literalShape(l.Room)
	if guard := in.cache().guard; guard != 0 {
		s = vm.shapes[guard>>8]
	} else {
		for _, key := range l.Keys {
			s = vm.transition(s, Key(vm.internConstant(key)), 0)
		}
		if !vm.options.NoCaches {
			in.k = Value(heap.MakeHeader(s.word, s.words()))
			vm.literalGuards = append(vm.literalGuards, &in.cache().guard)
		}
	}
	return vm.NewObjectFrom(Layout{s}, heap.Span(vm.fp+uintptr(in.b)*heap.WordSize, len(l.Keys))...)
}

// plainArrays caches what IteratesPlainly finds for ordinary arrays: the
// addresses of the two methods, whose values must still be compared.
type plainArrays struct {
	guard        uint32
	values, next uintptr
}

func (vm *VM) notePlainArray(a Value) {
	values, holder, p, ok := vm.planLoad(a, vm.Names.SymbolIterator)
	prototype := vm.intrinsics[ArrayIteratorPrototype]
	if next := vm.findOwn(prototype, vm.Names.Next); ok && holder != a && next.cell != 0 && !vm.options.NoCaches {
		c := &vm.plainArrays
		*c = plainArrays{a.Shape(), values.where, uintptr(next.cell) + slotOffset(next.slot)}
		vm.watchChain(a, holder, &c.guard)
		vm.watch(prototype, &c.guard)
		vm.watchPlace(p, &c.guard)
		vm.watchPlace(next, &c.guard)
	}
}
